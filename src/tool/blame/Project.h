// Blame for many files at once.

#pragma once

#include "blame/Blame.h"
#include "system/Workers.h"

namespace mirfix {

struct Project {
  /// IR, logs and folders of IR. With a database: the sources to select.
  std::vector<std::string> Paths;
  std::string Database;             ///< A compile_commands.json, or its folder.
  std::vector<std::string> Command; ///< One compile command.

  bool runsCompiler() const { return !Database.empty() || !Command.empty(); }
};

/// Of a project that runs a compiler.
std::vector<CompileCommand> commandsOf(const Project &Inputs,
                                       std::vector<Remark> &Problems);

/// The order of the reports does not depend on \p Jobs. \p Plugin is needed
/// only to run a compiler.
std::vector<FileReport> blameProject(const Project &Inputs, StringRef Plugin,
                                     const BlameOptions &Options,
                                     unsigned Jobs);

} // namespace mirfix
