// Blame in the user's own clang, which loads the plugin.

#pragma once

#include "blame/Blame.h"
#include "llc/CompileCommand.h"

namespace mirfix {

/// One report for each file that the command compiles. It changes the working
/// directory, so call it in a worker. \p Plugin is an absolute path.
std::vector<FileReport> blameCommand(const CompileCommand &Command,
                                     StringRef Plugin,
                                     const BlameOptions &Options);

struct CompiledIR {
  std::string Bitcode;            ///< As the code generator gets it.
  std::vector<std::string> Words; ///< Of `clang -cc1`.
};

/// \p Index is that of a report of blameCommand, which must have been called.
Expected<CompiledIR> compileToIR(const CompileCommand &Command, size_t Index,
                                 const BlameOptions &Options);

} // namespace mirfix
