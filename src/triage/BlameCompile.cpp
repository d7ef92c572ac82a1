// Blame from IR. Printing a dump after every pass would cost far more than the
// compile, so a first compile only finds the guilty passes, and a second one,
// if there are any, dumps the functions on both sides of them.

#include "mirfix/support/Archive.h"
#include "mirfix/support/Progress.h"
#include "mirfix/support/Workers.h"
#include "mirfix/text/Lines.h"
#include "mirfix/triage/Novelty.h"
#include "mirfix/triage/Pipeline.h"
#include "mirfix/triage/Verdicts.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A pass that brought new findings into a function.
struct Hit {
  std::string Function;
  unsigned Point = 0;
  PassBounds Pass;
  std::vector<size_t> NewFindings;
  size_t NumFindings = 0;
  std::string Before, After;

  auto fields() {
    return std::tie(Function, Point, Pass, NewFindings, NumFindings, Before,
                    After);
  }
};

struct Survey {
  std::vector<Hit> Hits;
  FileReport Report;

  auto fields() { return std::tie(Hits, Report); }
};

/// Covers all that liveness depends on. Most passes change none of it.
uint64_t fingerprint(const MachineFunction &MF) {
  uint64_t Hash = MF.getFrameInfo().isCalleeSavedInfoValid();
  auto Mix = [&](uint64_t Value) {
    Hash = (rotl(Hash, 23) ^ Value) * 0x9E3779B97F4A7C15;
  };
  for (const MachineBasicBlock &MBB : MF) {
    for (const auto &LiveIn : MBB.liveins_dbg())
      Mix(LiveIn.PhysReg.id() ^ LiveIn.LaneMask.getAsInteger() << 16);
    for (const MachineBasicBlock *Succ : MBB.successors())
      Mix(Succ->getNumber());
    for (const MachineInstr &MI : MBB.instrs()) {
      Mix(uint64_t(MI.getFlags()) << 32 | MI.getOpcode());
      for (const MachineOperand &MO : MI.operands()) {
        if (MO.isReg())
          Mix(uint64_t(MO.getReg().id()) << 32 | MO.getSubReg() << 8 |
              MO.isDef() | MO.isKill() << 1 | MO.isDead() << 2 |
              MO.isUndef() << 3 | MO.isInternalRead() << 4);
        else if (MO.isRegMask())
          Mix(reinterpret_cast<uintptr_t>(MO.getRegMask()));
        else if (MO.isImm())
          Mix(MO.getImm());
      }
    }
    Mix(MBB.getNumber());
  }
  return Hash;
}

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

Error compile(const Source &IR, const BlameOptions &Options,
              function_ref<void(const PipelinePoint &)> Observe) {
  return runPipeline(withoutBOM(IR.text()), IR.path(), Options.Target,
                     Options.OptLevel, Observe);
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
  struct State {
    Novelty Seen;
    uint64_t Fingerprint = 0;
  };
  DenseMap<const Function *, State> States;
  Survey Result;
  Progress Meter(Options.ShowProgress);
  Error Failure = compile(IR, Options, [&](const PipelinePoint &Point) {
    if (!Point.MF.getRegInfo().tracksLiveness())
      return;
    auto [Known, IsNew] = States.try_emplace(&Point.MF.getFunction());
    Result.Report.Checked += IsNew;
    Meter.show(Result.Report.Checked, Point.NumFunctions, "functions");
    uint64_t Now = fingerprint(Point.MF);
    if (std::exchange(Known->second.Fingerprint, Now) == Now)
      return;
    Provenance InMemory;
    Liveness Facts(Point.MF, InMemory);
    std::vector<Finding> All = RuleContext(Facts, {Options.Rules}).run();
    std::vector<size_t> New = Known->second.Seen.advance(All, Facts.effects());
    if (New.empty())
      return;
    Result.Hits.push_back({Point.MF.getName().str(),
                           Point.After,
                           boundsOf(Point.Passes, Point.After),
                           New,
                           All.size(),
                           {},
                           {}});
    checkpoint(packed(Result));
  });
  if (Failure)
    Result.Report.Problems.push_back(problemOf(std::move(Failure), IR));
  return Result;
}

std::vector<Hit> takeDumps(const Source &IR, const BlameOptions &Options,
                           std::vector<Hit> Hits) {
  std::map<std::pair<StringRef, unsigned>, SmallVector<std::string *, 2>>
      Wanted;
  for (Hit &Each : Hits) {
    Wanted[{Each.Function, Each.Point - 1}].push_back(&Each.Before);
    Wanted[{Each.Function, Each.Point}].push_back(&Each.After);
  }
  consumeError(compile(IR, Options, [&](const PipelinePoint &Point) {
    auto Found = Wanted.find({Point.MF.getName(), Point.After});
    if (Found == Wanted.end())
      return;
    std::string Dump = dumpFunction(Point);
    for (std::string *Into : Found->second)
      *Into = Dump;
    if (!Hits.back().After.empty())
      returnEarly(packed(Hits));
  }));
  return Hits;
}

void explain(const Hit &Found, const BlameOptions &Options,
             FileReport &Report) {
  auto Open = [&](const std::string &Text, StringRef Suffix) {
    std::string Path = saveDump(Found.Function, Found.Pass.Name, Suffix, Text,
                                Options, Report);
    return InputFile::open(Source(Path, Text), Path, Options.Target,
                           Report.Problems);
  };
  auto Load = [&](InputFile *File) -> std::optional<LoadedFunction> {
    FileReport Own;
    auto Loaded =
        File ? File->load(File->Docs.Functions[0], Own) : std::nullopt;
    append_range(Report.Problems, Own.Problems);
    return Loaded;
  };
  auto BeforeFile =
      Found.Before.empty() ? nullptr : Open(Found.Before, "before.mir");
  auto AfterFile = Open(Found.After, "after.mir");
  std::optional<LoadedFunction> Loaded = Load(AfterFile.get());
  if (!Loaded)
    return;
  std::optional<EarlierFunction> Before;
  if (std::optional<LoadedFunction> Earlier = Load(BeforeFile.get()))
    Before.emplace(*BeforeFile, BeforeFile->Docs.Functions[0],
                   std::move(*Earlier));

  Liveness Facts(*Loaded->MF, Loaded->Origin);
  std::vector<Finding> All = RuleContext(Facts, {Options.Rules}).run(), New;
  PatchedText Text(AfterFile->Docs.Functions[0].Text);
  Describer Places(AfterFile->Text, Text, Loaded->Name, /*IsLog=*/false);
  if (All.size() != Found.NumFindings) {
    Report.Problems.push_back(
        {Places.locate(Site()),
         formatted("'{}' has {} after the pass '{}', but its dump has {}",
                   Found.Function, counted(Found.NumFindings, "finding"),
                   Found.Pass.Name, All.size())});
    return;
  }
  for (size_t Index : Found.NewFindings)
    New.push_back(std::move(All[Index]));
  accuse({Found.Pass, Report.Path == "-" ? "INPUT.ll" : Report.Path, {}},
         std::move(New), Facts, Places, Before ? &*Before : nullptr, Options,
         Report);
}

} // namespace

FileReport blameCompile(const Source &IR, const BlameOptions &Options) {
  WorkerResult First =
      runWorker([&] { return packed(survey(IR, Options)); }, Options.Seconds);
  Survey Found = First.Value.empty() ? Survey() : unpacked<Survey>(First.Value);
  FileReport &Report = Found.Report;
  Report.Path = IR.path();
  auto Fail = [&](std::string Message) {
    Report.Problems.push_back({IR.locate(StringRef()), std::move(Message)});
  };
  if (!First.Failure.empty())
    Fail("the compile " + First.Failure);
  else if (!Report.Checked && Report.Problems.empty())
    Fail("no pass was checked: no function came out of instruction selection "
         "with its liveness tracked");
  if (Found.Hits.empty())
    return Report;

  WorkerResult Second =
      runWorker([&] { return packed(takeDumps(IR, Options, Found.Hits)); },
                Options.Seconds);
  WorkerResult Third =
      !Second.Failure.empty()
          ? Second
          : runWorker(
                [&] {
                  auto Hits = unpacked<std::vector<Hit>>(Second.Value);
                  stable_sort(Hits, [](const Hit &A, const Hit &B) {
                    return A.Point < B.Point;
                  });
                  for (const Hit &Each : Hits)
                    explain(Each, Options, Report);
                  if (Options.DumpFolder.empty())
                    Report.Notes.push_back({IR.locate(StringRef()),
                                            "the lines above are in dumps that "
                                            "--save-dumps DIR writes"});
                  return packed(Report);
                },
                Options.Seconds);
  if (Third.Failure.empty())
    return unpacked<FileReport>(Third.Value);
  Fail(formatted("the pass '{}' breaks '{}', but the run that explains it {}",
                 Found.Hits[0].Pass.Name, Found.Hits[0].Function,
                 Third.Failure));
  return Report;
}

} // namespace mirfix
