// The commands that show a finding again, ready for a shell.

#pragma once

#include "blame/Explain.h"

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

/// For findings in the IR file \p Input.
void addReduceCommands(llvm::MutableArrayRef<Diagnostic> Findings,
                       StringRef Input, const BlameOptions &Options);

// Each gives none if llc cannot name the pass.
std::vector<std::string> commandsFromIR(const PassBounds &Pass, StringRef Input,
                                        const BlameOptions &Options);
std::vector<std::string> commandsFromDump(const PassBounds &Pass,
                                          StringRef Before,
                                          const BlameOptions &Options);

} // namespace mirfix
