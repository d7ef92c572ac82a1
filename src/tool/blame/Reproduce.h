// The commands that show a finding again, ready for a shell.

#pragma once

#include "blame/Accusation.h"

namespace mirfix {

struct LlcOptions;

/// \p Given, with what it leaves open taken from the input's own command.
BlameOptions completed(BlameOptions Given, const LlcOptions &Own);

/// A program of the LLVM that mirfix is built with. A plain `llc` is often that
/// of another release.
std::string llvmProgram(StringRef Name);

/// The options for another run of mirfix, each after a blank.
std::string mirfixArguments(const TargetSpec &Target,
                            ArrayRef<std::string> LLVMOptions,
                            const CheckOptions &Rules);

/// \p Input is ready for a shell, with the options that it needs.
std::string reduceCommand(const Diagnostic &Found, StringRef Input);

std::vector<std::string> commandsFor(const Accusation &Charge,
                                     const BlameOptions &Options);

} // namespace mirfix
