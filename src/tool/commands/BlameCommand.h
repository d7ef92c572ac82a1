// Blame in the user's own clang, which loads the plugin.

#pragma once

#include "commands/Blame.h"
#include "commands/CompileCommand.h"

namespace mirfix {

/// One report for each file that the command compiles. It changes the working
/// directory, so call it in a worker. \p Plugin is an absolute path.
std::vector<FileReport> blameCommand(const CompileCommand &Command,
                                     StringRef Plugin,
                                     const BlameOptions &Options);

} // namespace mirfix
