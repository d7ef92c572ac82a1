// Parts of a module: the little that liveness depends on, or all that some
// functions use.

#pragma once

#include "ir/Scanner.h"
#include "support/LLVM.h"

namespace mirfix {

/// Keeps types, function headers, attribute groups and module flags, which
/// decide the reserved registers and the calling conventions, and the names of
/// variables. Drops bodies, values and other metadata, which are large and
/// change between releases of LLVM. Every line keeps its number.
std::string projectIR(StringRef IR);

/// The text between the quotes of `target triple`, if any.
StringRef tripleOf(StringRef IR);

/// Keeps \p Functions (each with its '@'), and what they or \p Code refer to.
/// Other functions lose their body, unless a block's address is taken, and the
/// debug info of all else goes. It reads the text as LLVM prints it, since a
/// dump refers to metadata by the numbers in that text.
std::string sliceIR(StringRef IR, ArrayRef<StringRef> Functions,
                    StringRef Code);

} // namespace mirfix
