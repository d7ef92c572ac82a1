// Runs the user's own llc or clang, with the plugin.

#pragma once

#include "blame/Blame.h"
#include "system/Programs.h"

namespace mirfix {

/// Fails unless the program exists.
Error findCompiler(StringRef Program);

/// Fails unless \p Printed has \p Banner, with the plugin's release after it.
Error checkRelease(StringRef Program, StringRef Printed, StringRef Banner);

/// For a run that failed before it generated code.
std::string adviceOn(const ProgramResult &Run, StringRef Program);

/// \p Words are of llc or of `clang -cc1`, and write only to \p Folder. The
/// report names \p Path.
FileReport runWithPlugin(const std::vector<std::string> &Words, bool IsClang,
                         StringRef Path, StringRef Folder,
                         const BlameOptions &Options);

} // namespace mirfix
