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

/// "mcpu" for "--mcpu=generic".
inline StringRef optionName(StringRef Word) {
  return Word.ltrim('-').split('=').first;
}

bool hasOption(ArrayRef<std::string> Words, ArrayRef<StringRef> Names);

/// Whether the option makes a program run the code of a file.
inline bool loadsCode(StringRef Word) {
  return Word.starts_with("-") &&
         llvm::is_contained({"load", "load-pass-plugin"}, optionName(Word));
}

inline bool choosesStart(StringRef Word) {
  return optionName(Word) == "start-before" ||
         optionName(Word) == "start-after";
}

/// Such as "llc", "%llc_dwarf" or "bin/llc-22" for llc, but not "llc.mir".
bool isTool(StringRef Tool, StringRef Word);

/// What a command line says about the code to generate.
struct LlcOptions {
  TargetSpec Target = {};
  char OptLevel = 0; ///< Zero if not given.
  /// LLVM's other options, each as one word, without those that only print,
  /// verify or stop.
  std::vector<std::string> Others = {};
  /// Those that may matter, but that only llc, what it loads, or lit knows.
  std::vector<std::string> LeftOut = {};
  std::vector<std::string> Passes = {}; ///< Of -run-pass.
  std::string Stop = {};                ///< Such as "-stop-after=greedy".
  bool Verifies = false;                ///< It has -verify-machineinstrs.

  std::string Program = {}; ///< Empty for the llc of mirfix's own LLVM.

  LlcOptions withoutStart() const;
  bool startsLate() const { return llvm::any_of(Others, choosesStart); }
  bool usesNewPassManager() const {
    return hasOption(LeftOut, {"passes", "p", "enable-new-pm"});
  }
  /// As llc's arguments, without those that choose the passes to run.
  std::vector<std::string> arguments() const;
  /// The one that does, if any.
  std::string lastPasses() const;
};

/// \p Words are options and their values, or a whole command.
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

/// The options of the first llc in \p Commands.
LlcOptions firstLlcCommand(ArrayRef<std::string> Commands);

/// Whether LLVM takes the next word for the value of this option.
bool takesValue(StringRef Word);

/// \p Base, with each option that \p Over gives replaced.
TargetSpec overridden(TargetSpec Base, const TargetSpec &Over);

void registerCodeGenFlags();

} // namespace mirfix
