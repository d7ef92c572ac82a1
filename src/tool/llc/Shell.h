// The commands of a line for a shell. Nothing is expanded.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

struct ShellCommand {
  std::vector<std::string> Words; ///< From the program on, so never empty.
  std::string Input, Output;      ///< The files after '<' and '>'.
  bool Appends = false;           ///< It has ">>" instead.
  bool IsPiped = false;           ///< It reads what the one before it prints.
  bool IsNegated = false;         ///< It runs under `not`.
};

/// Each command of a pipeline or a list.
std::vector<ShellCommand> splitCommands(StringRef Line);

/// For arguments that a program printed, with quotes only around blanks.
std::string escapeOperators(StringRef Arguments);

} // namespace mirfix
