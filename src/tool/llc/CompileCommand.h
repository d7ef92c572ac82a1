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

/// Splits a command line at its blanks, minding quotes. Nothing is expanded.
std::vector<std::string> splitCommand(StringRef Line);

/// Replaces each @FILE as clang does, from the working directory.
Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Words);

} // namespace mirfix
