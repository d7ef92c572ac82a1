// From a compile command to the runs of `clang -cc1` that it stands for. The
// driver has many ways to ask for each output. A -cc1 line has one way, so
// outputs are diverted there.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

struct ClangJob {
  std::vector<std::string> Words;
  std::string Input;
  bool WasLTO = false;
};

/// Without launchers such as ccache, which would skip the compile.
ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Words);

/// The command that makes the driver print its jobs, and touch nothing.
/// Response files must have been expanded.
std::vector<std::string> dryRunOf(ArrayRef<std::string> Words);

/// The -cc1 lines in the output of a dry run.
std::vector<std::vector<std::string>> frontEndLines(StringRef Printed);

/// The -cc1 line, changed to generate machine code and to write only below
/// \p Scratch. Nothing if it stops before IR, as for a precompiled header.
std::optional<ClangJob> divertedJob(ArrayRef<std::string> Words,
                                    StringRef Scratch);

} // namespace mirfix
