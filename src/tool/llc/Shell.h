// Splits a command line as a shell does. LLVM's tokenisers know quotes, but no
// operators, and do not say afterwards which characters were quoted.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// The words of each command of a pipeline or a list, without redirections and
/// comments. Nothing is expanded, and no command is empty.
std::vector<std::vector<std::string>> splitCommands(StringRef Line);

/// For arguments that a program printed, with quotes only around blanks.
std::string escapeOperators(StringRef Arguments);

} // namespace mirfix
