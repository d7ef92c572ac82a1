// The little of an embedded IR module that liveness depends on.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// Keeps types, function headers, attribute groups and module flags, which
/// decide the reserved registers and the calling conventions, and the names of
/// variables. Drops bodies, values and other metadata, which are large and
/// change between releases of LLVM. Every line keeps its number.
std::string projectIR(StringRef IR);

/// The text between the quotes of `target triple`, if any.
StringRef tripleOf(StringRef IR);

} // namespace mirfix
