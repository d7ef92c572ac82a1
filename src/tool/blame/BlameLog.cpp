// Blame from a log: each function's dumps, in order.

#include "blame/Explain.h"
#include "diagnose/Scavenging.h"
#include "log/Log.h"
#include "mir/InputFile.h"
#include "repair/Verifier.h"
#include "source/InputKind.h"
#include "system/Progress.h"
#include "watch/Watcher.h"

#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

struct FunctionHistory {
  std::optional<Watcher> Checks;
  const FunctionDocument *Last = nullptr; ///< The last dump that was checked.
  bool SkippedSinceLast = false;
  bool SkippedAny = false;
  bool WasChecked = false;
};

std::string nameOfRun(StringRef Pass, unsigned EarlierRuns) {
  return Pass.empty() ? "unknown" : PassBounds::nameOfRun(Pass, EarlierRuns);
}

void saveLogDump(const FunctionDocument &Dump, StringRef Pass, StringRef Suffix,
                 const BlameOptions &Options, FileReport &Report) {
  StringRef Name = scanLogFunction(Dump.Text).Name;
  saveDump(Name, Pass, Suffix,
           formatted("{}{}{}.\n", Dump.Text, StringRef(DumpEnd), Name),
           Options.DumpFolder, Report);
}

class LogBlamer {
public:
  LogBlamer(InputFile &Log, const BlameOptions &Options, FileReport &Report)
      : Log(Log), Options(Options), Report(Report) {}

  void run() {
    Progress Meter(Options.ShowProgress);
    for (const auto &[Index, Dump] : enumerate(Log.Docs.Functions)) {
      Meter.show(Index, Log.Docs.Functions.size(), "dumps");
      follow(Dump, Histories[scanLogFunction(Dump.Text).Name]);
    }
    Report.Checked = count_if(
        Histories, [](const auto &Each) { return Each.second.WasChecked; });
  }

private:
  void follow(const FunctionDocument &Dump, FunctionHistory &History) {
    if (Dump.Place.IsFirst || !History.Checks) {
      // A log gets the verdicts that its pairs of dumps would.
      CheckOptions Rules = Options.Rules;
      Rules.Thorough = true;
      History.Checks.emplace(Rules);
      History.Last = nullptr;
      History.SkippedSinceLast = false;
    }
    if (History.Last && History.Last->Text == Dump.Text && Dump.Closed) {
      History.Last = &Dump;
      History.SkippedSinceLast = false;
      return;
    }
    // Say once that a function is skipped, not for each of its dumps.
    FileReport Repeats;
    std::optional<LoadedFunction> Loaded =
        Log.load(Dump, History.SkippedAny ? Repeats : Report);
    if (!Loaded) {
      History.SkippedAny = History.SkippedSinceLast = true;
      return;
    }
    History.WasChecked = true;
    Attribution Cause = attribute(Dump, History);
    if (Cause.Range && History.Last) {
      History.Checks->forgetValues();
      if (!std::exchange(SawGap, true))
        Report.Unchecked.push_back(
            {Log.Text.locate(StringRef()),
             "values are not compared between dumps that "
             "may be several passes apart"});
    }
    auto [New, Reads, Unchecked] =
        History.Checks->passHasRun(*Loaded->MF, Loaded->Origin);
    Report.addUnchecked(Log.Text.locate(Loaded->NameText), Loaded->Name,
                        Unchecked);

    addReads(Report.Reads, {Cause.Pass.Name, Reads});
    if (!New.empty())
      addFindings(Cause, Dump, History, *Loaded, New);
    History.Last = &Dump;
    History.SkippedSinceLast = false;
  }

  std::string describe(const FunctionDocument &Dump) const {
    const Banner &Head = Dump.Place.Head;
    if (Head.Type == Banner::None)
      return formatted("at line {}", Log.Text.locate(Dump.Text).Line);
    return formatted("{} '{}'",
                     Head.Type == Banner::Before ? "before" : "after",
                     nameOfRun(Head.Pass, Dump.Place.EarlierRunsOfHead));
  }

  Attribution attribute(const FunctionDocument &Dump,
                        const FunctionHistory &History) const {
    const DumpPlace &Place = Dump.Place;
    Attribution Cause;
    std::string &Pass = Cause.Pass.Name;
    Pass = nameOfRun(Dump.Pass, Place.EarlierRuns);
    if (!Place.IsNext || History.SkippedSinceLast) {
      Cause.Range = {History.Last ? describe(*History.Last) : "",
                     describe(Dump)};
      return Cause;
    }
    if (Place.IsOutlined) {
      Cause.Doubt = formatted(
          "the outliner prints no dump; this is the first after it, from '{}'",
          Pass);
      Pass = "machine-outliner";
    }
    if (!Place.IsFromIR)
      return Cause;

    if (Place.MayLackRuns)
      Cause.Doubt = "a quiet log leaves out the runs that changed nothing, so "
                    "this may be a later run of the pass";
    else
      Cause.Pass = PassBounds::around(Pass);
    return Cause;
  }

  void addFindings(Attribution Cause, const FunctionDocument &Dump,
                   const FunctionHistory &History, const LoadedFunction &Loaded,
                   ArrayRef<Finding> New) {
    auto Save = [&](const FunctionDocument &Which, StringRef Suffix) {
      saveLogDump(Which, Cause.Pass.Name, Suffix, Options, Report);
    };
    std::optional<Describer> Before;
    if (History.Last) {
      Before.emplace(Log.Text, History.Last->Text, Loaded.Name, /*IsLog=*/true);
      Save(*History.Last, "before.log");
    }
    Save(Dump, "after.log");

    Cause.Commands = commandsFromInput(Cause.Pass, "INPUT.ll", Options);
    std::vector<Diagnostic> Explained = explain(
        Cause, New, Describer(Log.Text, Dump.Text, Loaded.Name, /*IsLog=*/true),
        Before ? &*Before : nullptr);
    if (!Cause.Range && Dump.Place.IsFromIR)
      addReduceCommands(Explained, "INPUT.ll", Options);
    append_range(Report.Findings, Explained);
  }

  InputFile &Log;
  const BlameOptions &Options;
  FileReport &Report;
  StringMap<FunctionHistory> Histories;
  bool SawGap = false;
};

/// A stack dump has only the title of a pass.
std::string argumentOf(StringRef Title, const FunctionDocument *Last) {
  struct Search : PassRegistrationListener {
    void passEnumerate(const PassInfo *Info) override {
      if (Info->getPassName() == Title)
        Found = Info->getPassArgument();
    }
    StringRef Title, Found;
  } ByTitle;
  ByTitle.Title = Title;
  registerPasses();
  ByTitle.enumeratePasses();
  if (!ByTitle.Found.empty())
    return ByTitle.Found.str();
  if (Title.empty() && Last && Last->Place.Head.Type == Banner::Before)
    return Last->Place.Head.Pass.str();
  return Title.empty() ? "unknown" : Title.str();
}

void explainCrash(const Crash &Said, InputFile &Log,
                  const BlameOptions &Options, FileReport &Report) {
  const FunctionDocument *Last = nullptr;
  for (const FunctionDocument &Dump : Log.Docs.Functions)
    if (Dump.Text.begin() < Said.Where.begin() &&
        (Said.Function.empty() || Log.Functions->nameOf(Dump) == Said.Function))
      Last = &Dump;
  std::string Name = Last ? Log.Functions->nameOf(*Last) : Said.Function.str();
  Diagnostic &Found = Report.Findings.emplace_back(
      crashFinding(Log.Text.locate(Said.Where), Name,
                   {argumentOf(Said.Pass, Last), {}, {}}, Said.Reason));
  Found.Message = describeCrash(Said.Reason);
  Report.Problems.push_back({Found.Where, Found.Message + whileRunning(Found)});
  if (!Last)
    return;
  saveLogDump(*Last, Found.Blame.Pass, "before.log", Options, Report);
  addReduceCommands(Found, "INPUT.ll", Options);
  Describer Places(Log.Text, Last->Text, Name, /*IsLog=*/true);
  LoadedFunction Loaded = Log.Functions->load(*Last);
  // Before allocation, each virtual register would seem to need the scavenger.
  if (isScavengerFailure(Said.Reason) && Loaded.Problems.empty() &&
      Loaded.MF->getRegInfo().tracksLiveness() &&
      (scanLogFunction(Last->Text).Properties.contains("NoVRegs") ||
       (Last->Place.Head.Type == Banner::Before &&
        Last->Place.Head.Pass == Found.Blame.Pass)))
    if (auto Why =
            explainScavenging(*Loaded.MF, Loaded.Origin, Said.Reason, {}))
      addExplanation(Found, *Why,
                     [&](Site Where) { return Places.locate(Where); });
  Found.Notes.push_back(
      {Places.locate(Site()),
       Said.Function.empty()
           ? "the log does not name the function; this is its last dump"
           : "this is the last dump of the function"});
}

} // namespace

FileReport blameLog(Source Log, const BlameOptions &Options) {
  FileReport Report{Log.path()};
  // This much can be told of a log that cannot be read.
  std::optional<Remark> Death;
  if (std::optional<Crash> Said = crashIn(Log.text()))
    Death = {Log.locate(Said->Where),
             describeCrash(Said->Reason) +
                 whileRunning(crashFinding(
                     {}, Said->Function,
                     {argumentOf(Said->Pass, nullptr), {}, {}}, ""))};
  if (auto File = InputFile::open(std::move(Log), Report.Path,
                                  Options.Llc.Target, Report.Problems)) {
    File->Functions->keepAll();
    File->noteLimits(Report);

    LlcOptions Own = firstLlcCommand(commandsOf(File->Docs.RunLines));
    BlameOptions Full =
        completed(Options, {.OptLevel = Own.OptLevel, .Others = Own.Others});
    Full.Llc.Target = File->Functions->target();
    Full.LLVMOptions = llcOptionsOf(Full).Others;
    Full.Llc.Others.clear();
    LogBlamer(*File, Full, Report).run();
    quoteComplaints(*File, Options.Rules, Report);
    for (const Crash &Each : File->Docs.Crashes)
      explainCrash(Each, *File, Full, Report);
  } else if (Death) {
    Report.Problems.push_back(*Death);
  }
  return Report;
}

} // namespace mirfix
