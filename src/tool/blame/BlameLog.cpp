// Blame from a log: each function's dumps, in order.

#include "blame/Explain.h"
#include "mir/InputFile.h"
#include "repair/Verifier.h"
#include "system/Progress.h"
#include "watch/Watcher.h"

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

/// As llc's -stop-after counts.
std::string nameOfRun(StringRef Pass, unsigned EarlierRuns) {
  if (Pass.empty())
    return "unknown";
  return EarlierRuns ? formatted("{},{}", Pass, EarlierRuns) : Pass.str();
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
      saveDump(Loaded.Name, Cause.Pass.Name, Suffix,
               formatted("{}# End machine code for function {}.\n", Which.Text,
                         Loaded.Name),
               Options.DumpFolder, Report);
    };
    std::optional<Describer> Before;
    if (History.Last) {
      Before.emplace(Log.Text, History.Last->Text, Loaded.Name, /*IsLog=*/true);
      Save(*History.Last, "before.log");
    }
    Save(Dump, "after.log");

    Cause.Commands = commandsFromIR(Cause.Pass, "INPUT.ll", Options);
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

} // namespace

FileReport blameLog(Source Log, const BlameOptions &Options) {
  FileReport Report{Log.path()};
  if (auto File = InputFile::open(std::move(Log), Report.Path, Options.Target,
                                  Report.Problems)) {
    File->Functions->keepAll();
    File->noteLimits(Report);

    BlameOptions Full =
        completed(Options, chooseLlcCommand(commandsOf(File->Docs.RunLines),
                                            Options.Target));
    Full.Target = File->Functions->target();
    Full.LLVMOptions = readLlcOptions(Full.LLVMOptions).Others;
    LogBlamer(*File, Full, Report).run();
    quoteComplaints(*File, Options.Rules, Report);
  }
  return Report;
}

} // namespace mirfix
