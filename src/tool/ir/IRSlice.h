// The part of a module that some functions use. It reads the text as LLVM
// prints it, since a dump refers to metadata by the numbers in that text.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// A function, or any other line at the top level.
struct IREntity {
  StringRef Name;   ///< As others refer to it: "@f", "!3", "#0". May be empty.
  StringRef Text;   ///< Whole lines.
  StringRef Header; ///< Of a function with a body: up to its brace.
};

std::vector<IREntity> entitiesOf(StringRef IR);

/// Keeps \p Functions (each with its '@'), and what they or \p Code refer to.
/// Other functions lose their body, and the debug info of all else goes.
std::string sliceIR(StringRef IR, ArrayRef<StringRef> Functions,
                    StringRef Code);

} // namespace mirfix
