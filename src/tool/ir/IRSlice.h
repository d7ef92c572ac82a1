// The part of a module that some functions use. It reads the text as LLVM
// prints it, since a dump refers to metadata by the numbers in that text.

#pragma once

#include "ir/Scanner.h"

namespace mirfix {

/// Keeps \p Functions (each with its '@'), and what they or \p Code refer to.
/// Other functions lose their body, and the debug info of all else goes.
std::string sliceIR(StringRef IR, ArrayRef<StringRef> Functions,
                    StringRef Code);

} // namespace mirfix
