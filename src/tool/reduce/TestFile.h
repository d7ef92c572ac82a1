// From a reduced case to a lit test in LLVM's style.

#pragma once

#include "reduce/Trial.h"

namespace mirfix {

/// Runs the test too. It fails today, and if it has CHECK lines, those pass on
/// the repaired output.
Expected<std::string> makeTest(StringRef Case, const Trial &Plan);

} // namespace mirfix
