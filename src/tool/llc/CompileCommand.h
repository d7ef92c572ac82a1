// Compile commands, from a compile_commands.json or from the user.

#pragma once

#include "source/Source.h"

namespace mirfix {

struct CompileCommand {
  std::string Folder; ///< Where it runs.
  std::string File;   ///< Absolute. Empty if only the words tell.
  std::vector<std::string> Words;
};

/// \p Text is a compile_commands.json. Entries for assembly are left out.
Expected<std::vector<CompileCommand>>
readCompileCommands(Expected<Source> Text);

/// Replaces each @FILE as clang does, from the working directory.
Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Words);

/// A run of `clang -cc1` that a command stands for. The driver has many ways to
/// ask for each output. A -cc1 line has one way, so outputs are diverted there.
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

/// A command of llc, without its input, its outputs and the plugin.
struct LlcJob {
  std::vector<std::string> Words;
  std::string Input = "-";
};

/// Whether the command runs llc, by the name of its program.
bool runsLlc(ArrayRef<std::string> Command);
Expected<LlcJob> llcJobOf(ArrayRef<std::string> Command);

} // namespace mirfix
