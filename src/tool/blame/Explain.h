// From the findings that a pass brought, and the dumps on both sides of it, to
// a report and the commands that show them again. Pipelines and logs share it.

#pragma once

#include "blame/Blame.h"
#include "locate/Describer.h"
#include "watch/PassHook.h"

namespace mirfix {

struct Attribution {
  PassBounds Pass;
  std::vector<std::string> Commands = {}; ///< To reproduce it.
  std::string Doubt = {}; ///< Why another pass may be the one, if so.
  DumpRange Range = {};
};

/// Without \p Before, the notes that point into it are left out.
std::vector<Diagnostic> explain(const Attribution &Cause,
                                ArrayRef<Finding> Findings,
                                const Describer &After,
                                const Describer *Before);

/// Writes a dump into the folder, if there is one, and returns its name.
std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, StringRef Folder, FileReport &Report);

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
