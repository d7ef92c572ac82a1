// Reads a compiler's command line: a RUN line, or a log's "Program arguments".

#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// llc's options that bear on liveness. An empty one was not given.
struct TargetSpec {
  std::string Triple, Arch, CPU, Features;
  std::string RelocationModel, FramePointer, ABI;
  std::optional<bool> SubRegLiveness;

  bool namesTarget() const { return !Triple.empty() || !Arch.empty(); }
  /// As llc's arguments.
  std::vector<std::string> arguments() const;
};

/// What a command line says about the code to generate.
struct LlcOptions {
  TargetSpec Target;
  char OptLevel = 0; ///< Zero if not given.
  /// LLVM's other options, each as one word, without those that only print,
  /// verify or stop.
  std::vector<std::string> Others;
  /// Those that may matter, but that only this llc or lit knows.
  std::vector<std::string> LeftOut;
  bool FollowsOpt = false; ///< This llc reads what `opt` made of the file.
};

LlcOptions readLlcOptions(ArrayRef<std::string> Words);

struct LlcRun {
  TargetSpec Target;
  bool ExpectsFailure = false; ///< It runs under `not`.
};

/// Each command of the line that is llc, or names a target.
std::vector<LlcRun> runsOf(StringRef RunLine, StringRef TripleOfIR);

/// The target of a command of llc or clang. \p TripleOfIR is more exact than
/// the triple that clang's driver is given.
TargetSpec targetOfCommand(StringRef Command, StringRef TripleOfIR);

/// The options that make llc generate what this `clang -cc1` does from its IR.
std::vector<std::string>
llcWordsOfClang(const std::vector<std::string> &Command);

/// The options of the first llc in \p Commands that names the target of
/// \p Flags, or any target; or else of the first llc.
LlcOptions chooseLlcCommand(ArrayRef<std::string> Commands,
                            const TargetSpec &Flags);

/// "mcpu" for "--mcpu=generic".
inline StringRef optionName(StringRef Word) {
  return Word.ltrim('-').split('=').first;
}

/// \p Base, with each option that \p Over gives replaced.
TargetSpec overridden(TargetSpec Base, const TargetSpec &Over);

void registerCodeGenFlags();

/// The words of each command of a pipeline or a list, without redirections and
/// comments. Nothing is expanded, and no command is empty.
std::vector<std::vector<std::string>> splitCommands(StringRef Line);

/// For arguments that a program printed, with quotes only around blanks.
std::string escapeOperators(StringRef Arguments);

} // namespace mirfix
