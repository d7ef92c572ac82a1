// The commands that show a finding again, ready for a shell.

#pragma once

#include "commands/Accusation.h"

namespace mirfix {

struct LlcOptions;

/// \p Given, with what it leaves open taken from the input's own command.
BlameOptions completed(BlameOptions Given, const LlcOptions &Own);

std::vector<std::string> commandsFor(const Accusation &Charge,
                                     const BlameOptions &Options);

} // namespace mirfix
