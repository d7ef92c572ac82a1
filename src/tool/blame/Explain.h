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
  std::string DumpBefore = {};
};

/// Without \p Before, the notes that point into it are left out.
std::vector<Diagnostic> explain(const Attribution &Cause,
                                ArrayRef<Finding> Findings,
                                const Describer &After,
                                const Describer *Before);

/// The finding of a pass that has died, so far without a message.
Diagnostic crashFinding(Location Where, StringRef Function,
                        const PassBounds &Pass, StringRef Reason);
/// Gives it the message, the notes and the advice of \p Why.
void addExplanation(Diagnostic &Crash, const Finding &Why,
                    llvm::function_ref<Location(Site)> Locate);
std::string describeCrash(StringRef Reason);
/// " while running the pass ...", to follow that.
std::string whileRunning(const Diagnostic &Crash);

/// Writes a dump into the folder, if there is one, and returns its name.
std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, StringRef Folder, FileReport &Report);
/// Whether saveDump gives such names.
bool isNameOfDump(StringRef Path);

/// Gives the report, and each place in its file, another path.
void renameFile(FileReport &Report, StringRef Old, StringRef New);

/// \p Given, with what it leaves open taken from the input's own command.
BlameOptions completed(BlameOptions Given, LlcOptions Own);
/// Those of the run, and the user's.
LlcOptions llcOptionsOf(const BlameOptions &Options);

/// A program of the LLVM that mirfix is built with. A plain `llc` is often that
/// of another release.
std::string llvmProgram(StringRef Name);

/// The options for another run of mirfix, each after a blank.
std::string mirfixArguments(const TargetSpec &Target,
                            ArrayRef<std::string> LLVMOptions,
                            const CheckOptions &Rules);

// Below, \p Input is ready for a shell.

/// \p Options are those that the user gave.
void addReduceCommands(llvm::MutableArrayRef<Diagnostic> Findings,
                       StringRef Input, const BlameOptions &Options);

// Each gives none if llc cannot name the pass.
std::vector<std::string> commandsFromInput(const PassBounds &Pass,
                                           StringRef Input,
                                           const BlameOptions &Options);
std::vector<std::string> commandsFromDump(const PassBounds &Pass,
                                          StringRef Before,
                                          const BlameOptions &Options);

/// The commands that run the filters on \p Input, and the file that they leave.
std::pair<std::string, std::string> filterScript(ArrayRef<Filter> Filters,
                                                 std::string Input);

/// Gives each finding in a compile of \p Text the best commands that it can.
void addCommands(FileReport &Report, BlameOptions Options, const Source &Text,
                 ArrayRef<Filter> Filters = {});

} // namespace mirfix
