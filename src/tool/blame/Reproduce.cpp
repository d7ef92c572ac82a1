// The commands that show a finding again, ready for a shell.

#include "blame/Explain.h"
#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {

std::string llvmProgram(StringRef Name) {
  std::string Own =
      formatted("{}/{}", sys::path::parent_path(MIRFIX_OWN_LLC), Name);
  return sys::fs::can_execute(Own)
             ? Own
             : formatted("{}-{}", Name, LLVM_VERSION_MAJOR);
}

static std::string shortestName(StringRef Program) {
  std::string Own = llvmProgram(Program);
  for (const std::string &Name :
       {formatted("{}-{}", Program, LLVM_VERSION_MAJOR), Program.str()})
    if (ErrorOr<std::string> Found = sys::findProgramByName(Name);
        Found && sys::fs::equivalent(*Found, Own))
      return Name;
  return Own;
}

BlameOptions completed(BlameOptions Given, LlcOptions Own) {
  Own.Target = overridden(Own.Target, chooseTarget(Given.Llc.Target, {}, ""));
  if (Given.Llc.OptLevel || !Own.OptLevel)
    Own.OptLevel = Given.Llc.OptLevel ? Given.Llc.OptLevel : '2';
  erase_if(Own.Others, [&](StringRef Word) {
    return hasOption(Given.LLVMOptions, optionName(Word));
  });
  if (hasOption(Given.LLVMOptions, {"stop-before", "stop-after"}))
    Own.Stop.clear();
  Given.Llc = std::move(Own);
  return Given;
}

LlcOptions llcOptionsOf(const BlameOptions &Options) {
  LlcOptions All = Options.Llc, Given = readLlcOptions(Options.LLVMOptions);
  All.Others.insert(All.Others.begin(), Given.Others.begin(),
                    Given.Others.end());
  All.LeftOut.insert(All.LeftOut.begin(), Given.LeftOut.begin(),
                     Given.LeftOut.end());
  All.Verifies |= Given.Verifies;
  return All;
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

void addReduceCommands(MutableArrayRef<Diagnostic> Findings, StringRef Input,
                       const BlameOptions &Options) {
  const LlcOptions &Llc = Options.Llc;
  for (Diagnostic &Found : Findings)
    Found.Blame.Reduce = formatted(
        "mirfix reduce {} --rule={} -o test.mir{}{}{} {}",
        shellWord("--function=" + Found.Function), Found.Rule,
        Llc.OptLevel ? formatted(" -O{}", Llc.OptLevel) : "",
        Options.Rules.Thorough ? " --thorough" : "",
        mirfixArguments(Llc.Target, Options.LLVMOptions, Options.Rules), Input);
}

static std::string llcCommand(const LlcOptions &Llc, const std::string &Last,
                              StringRef Input, StringRef Output) {
  static const std::string Own = shortestName("llc");
  std::vector<std::string> Words{Llc.Program.empty() ? Own : Llc.Program};
  append_range(Words, Llc.arguments());
  if (!Last.empty())
    Words.push_back(Last);
  return formatted("{} {} -o {}", join(map_range(Words, shellWord), " "), Input,
                   Output);
}

static std::string checkCommand(const BlameOptions &Options, StringRef Before) {
  LlcOptions Llc = llcOptionsOf(Options).withoutStart();
  return formatted("mirfix check{} after.mir --before {}",
                   mirfixArguments(Llc.Target, Llc.Others, Options.Rules),
                   shellPath(Before));
}

std::vector<std::string> commandsFromInput(const PassBounds &Pass,
                                           StringRef Input,
                                           const BlameOptions &Options) {
  if (Pass.StopAfter.empty())
    return {};
  LlcOptions Llc = llcOptionsOf(Options);
  return {llcCommand(Llc, Pass.StopBefore, Input, "before.mir"),
          llcCommand(Llc, Pass.StopAfter, Input, "after.mir"),
          checkCommand(Options, "before.mir")};
}

std::vector<std::string> commandsFromDump(const PassBounds &Pass,
                                          StringRef Before,
                                          const BlameOptions &Options) {
  if (!Pass.hasArgument())
    return {};
  return {llcCommand(llcOptionsOf(Options).withoutStart(),
                     "-run-pass=" + Pass.argument(), shellPath(Before),
                     "after.mir"),
          checkCommand(Options, Before)};
}

std::pair<std::string, std::string> filterScript(ArrayRef<Filter> Filters,
                                                 std::string Input) {
  std::vector<std::string> Steps;
  for (Filter Each : Filters) {
    if (Each.Words[0] != "sed")
      Each.Words[0] = shortestName(Each.Words[0]);
    std::string Output =
        formatted("input{}.{}", Steps.size() + 1, Each.MakesMIR ? "mir" : "ll");
    Steps.push_back(formatted("{} <{} >{}",
                              join(map_range(Each.Words, shellWord), " "),
                              std::exchange(Input, Output), Output));
  }
  return {join(Steps, " && "), Input};
}

/// Under -run-pass, llc stops where the list ends.
static void boundByList(Culprit &Blame, ArrayRef<std::string> Passes) {
  Blame.StopBefore = Blame.StopAfter = "";
  StringMap<unsigned> Runs;
  for (auto [Index, Pass] : enumerate(Passes))
    if (PassBounds::nameOfRun(Pass, Runs[Pass]++) == Blame.Pass) {
      Blame.StopBefore =
          "-run-pass=" + (Index ? join(Passes.take_front(Index), ",") : "none");
      Blame.StopAfter = "-run-pass=" + join(Passes.take_front(Index + 1), ",");
    }
}

void addCommands(FileReport &Report, BlameOptions Options, const Source &Text,
                 ArrayRef<Filter> Filters) {
  // With just -march, llc would take the rest of the triple from its host.
  if (TargetSpec &Target = Options.Llc.Target;
      Target.Triple.empty() && !Target.Arch.empty())
    Target.Triple = Report.Triple;
  bool IsMIR = classifyInput(Text.text()).Kind == InputKind::MIR;
  auto [Script, Input] =
      filterScript(Filters, Text.path() != "-" ? shellPath(Text.path())
                            : IsMIR            ? "INPUT.mir"
                                               : "INPUT.ll");
  if (IsMIR && Filters.empty() && !StringRef(Input).contains(".mir"))
    Input = "-x=mir " + Input;
  LlcOptions Llc = llcOptionsOf(Options);
  for (Diagnostic &Found : Report.Findings) {
    Culprit &Blame = Found.Blame;
    if (!Llc.Passes.empty())
      boundByList(Blame, Llc.Passes);
    PassBounds Pass{Blame.Pass, Blame.StopBefore, Blame.StopAfter};
    if (Blame.HasDied || Llc.usesNewPassManager()) {
      Blame.Commands = {llcCommand(
          Llc, Llc.lastPasses(),
          (Llc.Verifies ? "-verify-machineinstrs " : "") + Input, "/dev/null")};
    } else if (!Llc.startsLate()) {
      Blame.Commands = commandsFromInput(Pass, Input, Options);
    } else {
      // To number the runs of a pass, llc also counts those before the start.
      if (!Blame.DumpBefore.empty())
        Blame.Commands = commandsFromDump(Pass, Blame.DumpBefore, Options);
      continue;
    }
    if (!Script.empty() && !Blame.Commands.empty())
      Blame.Commands.insert(Blame.Commands.begin(), Script);
  }
}

} // namespace mirfix
