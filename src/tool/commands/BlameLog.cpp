// Blame from a -print-after-all log: each function's dumps, in order.

#include "check/Monitor.h"
#include "commands/Accusation.h"
#include "commands/Complaints.h"
#include "commands/Reproduce.h"
#include "mir/InputFile.h"
#include "mir/LlcOptions.h"
#include "system/Progress.h"

using namespace llvm;

namespace mirfix {
namespace {

struct FunctionHistory {
  explicit FunctionHistory(const CheckOptions &Rules) : Watcher(Rules) {}

  Monitor Watcher;
  const FunctionDocument *Last = nullptr; ///< The last dump that was readable.
  StringMap<unsigned> Runs;
  bool SkippedAny = false;
  bool WasChecked = false;
  bool StartsAtSelection = false;
};

class LogBlamer {
public:
  LogBlamer(InputFile &Log, const BlameOptions &Options, FileReport &Report)
      : Log(Log), Options(Options), Report(Report) {}

  void run() {
    Progress Meter(Options.ShowProgress);
    for (const auto &[Index, Dump] : enumerate(Log.Docs.Functions)) {
      Meter.show(Index, Log.Docs.Functions.size(), "dumps");
      follow(
          Dump,
          Histories.try_emplace(scanLogFunction(Dump.Text).Name, Options.Rules)
              .first->second);
    }
    Report.Checked = count_if(
        Histories, [](const auto &Each) { return Each.second.WasChecked; });
  }

private:
  void follow(const FunctionDocument &Dump, FunctionHistory &History) {
    if (History.Runs.empty())
      History.StartsAtSelection =
          Dump.Pass.contains("isel") || Dump.Pass == "irtranslator";
    unsigned Earlier = History.Runs[Dump.Pass]++;
    if (History.Last && History.Last->Text == Dump.Text && Dump.Closed) {
      History.Last = &Dump;
      return;
    }
    // Say once that a function is skipped, not for each of its dumps.
    FileReport Repeats;
    std::optional<LoadedFunction> Loaded =
        Log.load(Dump, History.SkippedAny ? Repeats : Report);
    History.SkippedAny |= !Loaded;
    if (!Loaded)
      return;
    History.WasChecked = true;
    auto [New, Reads] = History.Watcher.passHasRun(*Loaded->MF, Loaded->Origin);
    addReads(Report.Reads,
             {chargeFor(Dump, History, Earlier).Pass.Name, Reads});
    if (!New.empty())
      explain(Dump, History, Earlier, *Loaded, New);
    History.Last = &Dump;
  }

  static Accusation chargeFor(const FunctionDocument &Dump,
                              const FunctionHistory &History,
                              unsigned Earlier) {
    std::string Pass = Dump.Pass.str(), Doubt;
    if (Earlier && !Pass.empty())
      Pass += formatted(",{}", Earlier);
    if (!History.Last && !History.StartsAtSelection) {
      Doubt =
          "this is the function's first dump in the log, so an earlier pass "
          "may be the cause; -print-after-all shows them all";
    } else if (!History.StartsAtSelection) {
      Doubt =
          "the log does not show every pass, so one between this dump and the "
          "one before may be the cause; -print-after-all shows them all";
    } else if (History.SkippedAny) {
      Doubt = "some dumps of this function could not be checked, so an earlier "
              "pass may be the cause";
    } else if (History.Last && Dump.ModulePass == "machine-outliner" &&
               Dump.ModulePass.data() != History.Last->ModulePass.data() &&
               Dump.Text.contains("OUTLINED_FUNCTION")) {
      Doubt = formatted("the outliner prints no dump; this is the first after "
                        "it, from '{}'",
                        Pass);
      Pass = Dump.ModulePass;
    }
    // The verifier's banner gives a title, which llc does not take.
    bool IsArgument = !Pass.empty() && !StringRef(Pass).contains(' ');
    return {IsArgument ? PassBounds::around(Pass)
                       : PassBounds{Pass.empty() ? "unknown" : Pass, {}, {}},
            "INPUT.ll", Doubt};
  }

  void explain(const FunctionDocument &Dump, const FunctionHistory &History,
               unsigned Earlier, const LoadedFunction &Loaded,
               ArrayRef<Finding> New) {
    Accusation Charge = chargeFor(Dump, History, Earlier);
    auto Save = [&](const FunctionDocument &Which, StringRef Suffix) {
      saveDump(Loaded.Name, Charge.Pass.Name, Suffix,
               formatted("{}# End machine code for function {}.\n", Which.Text,
                         Loaded.Name),
               Options, Report);
    };
    std::optional<Describer> Before;
    if (History.Last) {
      Before.emplace(Log.Text, *History.Last, Loaded.Name, /*IsLog=*/true);
      Save(*History.Last, "before.log");
    }
    Save(Dump, "after.log");

    accuse(Charge, New, Describer(Log.Text, Dump, Loaded.Name, /*IsLog=*/true),
           Before ? &*Before : nullptr, Options, Report);
  }

  InputFile &Log;
  const BlameOptions &Options;
  FileReport &Report;
  StringMap<FunctionHistory> Histories;
};

} // namespace

FileReport blameLog(Source Log, const BlameOptions &Options) {
  FileReport Report;
  Report.Path = Log.path();
  if (auto File = InputFile::open(std::move(Log), Report.Path, Options.Target,
                                  Report.Problems)) {
    File->noteLimits(Report);
    std::vector<std::string> Commands;
    for (const RunLine &Line : File->Docs.RunLines)
      Commands.push_back(Line.Command);
    BlameOptions Full =
        completed(Options, chooseLlcCommand(Commands, Options.Target));
    Full.Target = File->Functions->target();
    Full.LLVMOptions = readLlcOptions(Full.LLVMOptions).Others;
    LogBlamer(*File, Full, Report).run();
    quoteComplaints(*File, Options.Rules, Report);
  }
  return Report;
}

} // namespace mirfix
