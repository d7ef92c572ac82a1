// Blame from IR. Printing a dump after every pass would cost far more than the
// compile, so a first compile only finds the guilty passes, and a second one,
// if there are any, dumps the functions on both sides of them.

#include "blame/Accusation.h"
#include "blame/Pipeline.h"
#include "blame/Reproduce.h"
#include "check/Monitor.h"
#include "llc/LlcOptions.h"
#include "source/Lines.h"
#include "system/Progress.h"
#include "system/Workers.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A pass that brought new findings into a function.
struct Hit {
  std::string Function;
  unsigned Point = 0;
  std::string Pass;

  auto fields() { return std::tie(Function, Point, Pass); }
};

struct Survey {
  std::vector<Hit> Hits;
  FileReport Report;

  auto fields() { return std::tie(Hits, Report); }
};

Expected<unsigned> compile(const Source &IR, const BlameOptions &Options,
                           function_ref<void(const PipelinePoint &)> Observe) {
  return runPipeline(withoutBOM(IR.text()), IR.path(), Options.Target,
                     Options.OptLevel, Observe);
}

/// llc does not take the relocation model from the module, as clang does.
bool ignoresPIC(const MachineFunction &MF, const BlameOptions &Options) {
  return Options.Target.RelocationModel.empty() &&
         MF.getFunction().getParent()->getPICLevel() != PICLevel::NotPIC &&
         MF.getTarget().getRelocationModel() == Reloc::Static;
}

Remark problemOf(Error Failure, const Source &IR) {
  Remark Result{IR.locate(StringRef()), {}};
  handleAllErrors(
      std::move(Failure),
      [&](const IRError &Syntax) {
        StringRef Rest = withoutBOM(IR.text()), Line;
        for (unsigned Count = Syntax.Line; Count; --Count)
          Line = takeLine(Rest);
        Result = {IR.locate(Line.substr(Syntax.Column - 1, 1)),
                  Syntax.message()};
      },
      [&](const ErrorInfoBase &Other) { Result.Message = Other.message(); });
  return Result;
}

Survey survey(const Source &IR, const BlameOptions &Options) {
  DenseMap<const Function *, Monitor> Monitors;
  Survey Result;
  Progress Meter(Options.ShowProgress);
  auto Functions = compile(IR, Options, [&](const PipelinePoint &Point) {
    if (Result.Report.Notes.empty() && ignoresPIC(Point.MF, Options))
      Result.Report.Notes.push_back(
          {IR.locate(StringRef()),
           "this IR was made for PIC, but is compiled as static code, as llc "
           "would; add --relocation-model=pic to check PIC"});
    if (!Point.MF.getRegInfo().tracksLiveness())
      return;
    auto [Known, IsNew] =
        Monitors.try_emplace(&Point.MF.getFunction(), Options.Rules);
    Result.Report.Checked += IsNew;
    Meter.show(Result.Report.Checked, Point.NumFunctions, "functions");
    auto [New, Reads, Unchecked] = Known->second.passHasRun(Point.MF);
    Result.Report.addUnchecked(IR.locate(StringRef()), Point.MF.getName().str(),
                               Unchecked);
    if (Reads.total())
      addReads(Result.Report.Reads,
               {boundsOf(Point.Passes, Point.After).Name, Reads});
    if (New.empty())
      return;
    Result.Hits.push_back({Point.MF.getName().str(), Point.After,
                           boundsOf(Point.Passes, Point.After).Name});
    checkpoint(Result);
  });
  if (!Functions)
    Result.Report.Problems.push_back(problemOf(Functions.takeError(), IR));
  else if (*Functions && !Result.Report.Checked)
    Result.Report.Problems.push_back(
        {IR.locate(StringRef()),
         "no pass was checked: no function came out of instruction selection "
         "with its liveness tracked"});
  return Result;
}

/// A saved dump, which gives findings their lines.
struct Dump {
  Dump(StringRef Path, StringRef Text, StringRef Function)
      : File(Path, Text), Places(File, scanDocuments(File.text()).Functions[0],
                                 Function, /*IsLog=*/false) {}

  Source File;
  Describer Places;
};

void explain(const PipelinePoint &Point, ArrayRef<Finding> New,
             StringRef EarlierText, const BlameOptions &Options,
             FileReport &Report) {
  StringRef Name = Point.MF.getName();
  PassBounds Pass = boundsOf(Point.Passes, Point.After);
  auto Save = [&](StringRef Text, StringRef Suffix) {
    return std::make_unique<Dump>(
        saveDump(Name, Pass.Name, Suffix, Text, Options, Report), Text, Name);
  };
  auto Before = EarlierText.empty() ? nullptr : Save(EarlierText, "before.mir");
  auto After = Save(dumpFunction(Point), "after.mir");
  // With just -march, llc would take the rest of the triple from its host.
  BlameOptions Exact = Options;
  if (Exact.Target.Triple.empty() && !Exact.Target.Arch.empty())
    Exact.Target.Triple = Point.MF.getTarget().getTargetTriple().str();
  Exact.LLVMOptions = readLlcOptions(Options.LLVMOptions).Others;
  accuse({Pass, Report.Path == "-" ? "INPUT.ll" : Report.Path, {}}, New,
         After->Places, Before ? &Before->Places : nullptr, Exact, Report);
}

/// The second compile. It ends at the last hit, before any crash of the first.
[[noreturn]] void explainAll(const Source &IR, const BlameOptions &Options,
                             Survey Found) {
  struct Suspect {
    Monitor Watcher;
    std::set<unsigned> Points = {};
    std::string LastDump = {};
  };
  StringMap<Suspect> Suspects;
  for (const Hit &Each : Found.Hits)
    Suspects.try_emplace(Each.Function, Suspect{Monitor(Options.Rules)})
        .first->second.Points.insert(Each.Point);

  FileReport &Report = Found.Report;
  std::multimap<unsigned, Diagnostic> ByPoint;
  size_t Left = Found.Hits.size();
  consumeError(
      compile(IR, Options, [&](const PipelinePoint &Point) {
        auto Known = Suspects.find(Point.MF.getName());
        if (Known == Suspects.end())
          return;
        Suspect &Own = Known->second;
        std::vector<Finding> New = Own.Watcher.passHasRun(Point.MF).Findings;
        if (!New.empty() && Own.Points.contains(Point.After)) {
          explain(Point, New, Own.LastDump, Options, Report);
          for (Diagnostic &Each : std::exchange(Report.Findings, {}))
            ByPoint.emplace(Point.After, std::move(Each));
          --Left;
        }
        Own.LastDump =
            Own.Points.contains(Point.After + 1) ? dumpFunction(Point) : "";
        if (Left)
          return;
        append_range(Report.Findings, make_second_range(ByPoint));
        if (Options.DumpFolder.empty())
          Report.Notes.push_back(
              {IR.locate(StringRef()),
               "the lines above are in dumps that --save-dumps DIR writes"});
        returnEarly(Report);
      }).takeError());
  report_fatal_error("the second compile differs from the first");
}

} // namespace

PassBounds boundsOf(ArrayRef<MachinePass> Passes, unsigned Index) {
  if (!Passes[Index].Argument.empty())
    return PassBounds::around(Passes[Index].Argument);
  auto IsNamed = [](const MachinePass &Each) { return !Each.Argument.empty(); };
  auto Earlier = reverse(Passes.take_front(Index));
  auto Previous = find_if(Earlier, IsNamed);
  const MachinePass *Next = find_if(Passes.drop_front(Index), IsNamed);
  if (Previous == Earlier.end() || Next == Passes.end())
    return {Passes[Index].Title, {}, {}};
  return {Passes[Index].Title, "-stop-after=" + Previous->Argument,
          "-stop-before=" + Next->Argument};
}

FileReport blameCompile(const Source &IR, const BlameOptions &Given) {
  LlcOptions Run = chooseLlcCommand(runCommandsOf(IR.text()),
                                    chooseTarget(Given.Target, {}, ""));
  BlameOptions Options = completed(Given, Run);
  // LLVM's options are global, so those of one file are set in its workers.
  auto SetOptions = [&] {
    return setLLVMOptions(
        ArrayRef(Options.LLVMOptions).drop_front(Given.LLVMOptions.size()));
  };
  auto First = runWorker(
      [&] {
        Survey Result;
        if (Error Refused = SetOptions())
          Result.Report.Problems.push_back(
              {IR.locate(StringRef()),
               "in the RUN line: " + toString(std::move(Refused))});
        else
          Result = survey(IR, Options);
        return Result;
      },
      Options.Seconds);
  Survey &Found = First.Value;
  FileReport &Report = Found.Report;
  Report.Path = IR.path();
  auto Fail = [&](std::string Message) {
    Report.Problems.push_back({IR.locate(StringRef()), std::move(Message)});
  };
  if (!First.Failure.empty())
    Fail("the compile " + First.Failure);
  for (const std::string &Word : Run.LeftOut)
    Report.Notes.push_back(
        {IR.locate(StringRef()), "compiled without the RUN line's '" + Word +
                                     "', which mirfix does not know"});
  if (Run.FollowsOpt)
    Report.Notes.push_back({IR.locate(StringRef()),
                            "compiled without the RUN line's opt; pipe its "
                            "output into 'mirfix blame -'"});
  if (Found.Hits.empty())
    return Report;

  auto Second = runWorker(
      [&]() -> FileReport {
        cantFail(SetOptions());
        explainAll(IR, Options, Found);
      },
      Options.Seconds);
  if (Second.Failure.empty())
    return Second.Value;
  Fail(formatted("the pass '{}' breaks '{}', but the run that explains it {}",
                 Found.Hits[0].Pass, Found.Hits[0].Function, Second.Failure));
  return Report;
}

} // namespace mirfix
