// The commands that show a finding again, ready for a shell.

#include "blame/Explain.h"
#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {

/// By its shortest name.
static std::string findLlc() {
  std::string Own = llvmProgram("llc");
  for (const std::string &Name :
       {formatted("llc-{}", LLVM_VERSION_MAJOR), std::string("llc")})
    if (ErrorOr<std::string> Found = sys::findProgramByName(Name);
        Found && sys::fs::equivalent(*Found, Own))
      return Name;
  return shellWord(Own);
}

BlameOptions completed(BlameOptions Given, const LlcOptions &Own) {
  Given.Target = overridden(Own.Target, chooseTarget(Given.Target, {}, ""));
  if (!Given.OptLevel)
    Given.OptLevel = Own.OptLevel ? Own.OptLevel : '2';
  std::vector<std::string> Added;
  for (const std::string &Word : Own.Others)
    if (!is_contained(map_range(Given.LLVMOptions, optionName),
                      optionName(Word)))
      Added.push_back(Word);
  append_range(Given.LLVMOptions, Added);
  return Given;
}

std::string llvmProgram(StringRef Name) {
  std::string Own =
      formatted("{}/{}", sys::path::parent_path(MIRFIX_OWN_LLC), Name);
  return sys::fs::can_execute(Own)
             ? Own
             : formatted("{}-{}", Name, LLVM_VERSION_MAJOR);
}

std::string mirfixArguments(const TargetSpec &Target,
                            ArrayRef<std::string> LLVMOptions,
                            const CheckOptions &Rules) {
  std::string Words;
  for (const std::string &Word : Target.arguments())
    Words += " " + shellWord(Word);
  for (const std::string &Word : LLVMOptions)
    Words += " " + shellWord("--llvm-option=" + Word);
  if (Rules.Strict)
    Words += " --strict";
  if (Rules.Pedantic)
    Words += " --pedantic";
  for (const auto &Rule : Rules.DisabledRules)
    Words += " --disable=" + shellWord(Rule);
  for (const MeaningsFile &Table : Rules.Meanings)
    Words += " --meanings=" + shellWord(Table.Name);
  if (Rules.ListUnknown)
    Words += " --list-unknown";
  return Words;
}

std::string reduceCommand(const Diagnostic &Found, StringRef Input) {
  return formatted("mirfix reduce {} --rule={} -o test.mir{}",
                   shellWord("--function=" + Found.Function), Found.Rule,
                   Input);
}

void addReduceCommands(MutableArrayRef<Diagnostic> Findings, StringRef Input,
                       const BlameOptions &Options) {
  for (Diagnostic &Found : Findings)
    Found.Blame.Reduce = reduceCommand(
        Found, formatted(" -O{}{} {}", Options.OptLevel,
                         mirfixArguments(Options.Target, Options.LLVMOptions,
                                         Options.Rules),
                         shellPath(Input)));
}

static std::string llcCommand(const BlameOptions &Options,
                              const std::string &Last, StringRef Input,
                              StringRef Output) {
  static const std::string Llc = findLlc();
  std::vector<std::string> Words = Options.Target.arguments();
  append_range(Words, Options.LLVMOptions);
  Words.push_back(Last);
  return formatted("{} -O{} {} {} -o {}", Llc, Options.OptLevel,
                   join(map_range(Words, shellWord), " "), shellPath(Input),
                   Output);
}

static std::string checkCommand(const BlameOptions &Options, StringRef Before) {
  return formatted(
      "mirfix check{} after.mir --before {}",
      mirfixArguments(Options.Target, Options.LLVMOptions, Options.Rules),
      shellPath(Before));
}

std::vector<std::string> commandsFromIR(const PassBounds &Pass, StringRef Input,
                                        const BlameOptions &Options) {
  if (Pass.StopAfter.empty())
    return {};
  return {llcCommand(Options, Pass.StopBefore, Input, "before.mir"),
          llcCommand(Options, Pass.StopAfter, Input, "after.mir"),
          checkCommand(Options, "before.mir")};
}

std::vector<std::string> commandsFromDump(const PassBounds &Pass,
                                          StringRef Before,
                                          const BlameOptions &Options) {
  if (Pass.StopAfter != PassBounds::around(Pass.Name).StopAfter)
    return {};
  return {llcCommand(Options,
                     "-run-pass=" + Pass.Name.substr(0, Pass.Name.find(',')),
                     Before, "after.mir"),
          checkCommand(Options, Before)};
}

} // namespace mirfix
