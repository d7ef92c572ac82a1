#include "fix/Repairer.h"

#include "check/Checker.h"
#include "mir/Moves.h"
#include "rules/Inference.h"
#include "support/Format.h"

#include <set>

using namespace llvm;

namespace mirfix {
namespace {

/// A repair can uncover or postpone another, but not for long.
constexpr unsigned MostRounds = 16;

class Repairer {
public:
  Repairer(InputFile &File, const FunctionDocument &Document,
           LoadedFunction Loaded, const EarlierFunction *Earlier,
           const RepairOptions &Options, bool Applies, FileReport &Report)
      : File(File), Text(Document.Text), Loaded(std::move(Loaded)),
        Earlier(Earlier), Options(Options), Applies(Applies), Report(Report) {}

  std::optional<RepairAttempt> run() {
    // Reloading points NameText into the patched text.
    Attempt.Name = Loaded.Name;
    Attempt.NameText = Loaded.NameText;
    Attempt.FirstFinding = Report.Findings.size();
    Attempt.Infers = !Loaded.MF->getRegInfo().tracksLiveness();
    Attempt.Applies = Applies;
    Attempt.Failure = Attempt.Infers ? infer() : "";
    if (Attempt.Failure.empty())
      Attempt.Failure = repeat();
    Attempt.NumFindings = Report.Findings.size() - Attempt.FirstFinding;
    std::stable_sort(Report.Findings.begin() + Attempt.FirstFinding,
                     Report.Findings.end(),
                     [](const Diagnostic &A, const Diagnostic &B) {
                       return A.Where.Line < B.Where.Line;
                     });
    if (!Attempt.Failure.empty())
      return std::move(Attempt);
    if (!Changed)
      return std::nullopt;
    if (Unrepaired && canVerify(*Loaded.MF))
      Attempt.ToVerify = {std::move(*Unrepaired), Text.text().str()};
    size_t Offset = Text.original().begin() - File.Text.text().begin();
    if (Applies)
      for (Patch &Each : changedLines(Text))
        Attempt.Patches.push_back(
            {Offset + Each.Begin, Offset + Each.End, std::move(Each.Text)});
    return std::move(Attempt);
  }

private:
  /// Returns why it failed, or nothing.
  std::string patchAndReload(const SourceMap &Map, std::vector<Edit> Edits) {
    std::vector<Patch> Patches = patchesFor(Map, std::move(Edits));
    if (Patches.empty())
      return "no edit of the text makes them";
    Text.apply(Patches);
    Changed = true;
    Loaded.MF.reset();
    Loaded = File.Functions->load({Text.text(), /*Closed=*/true, {}, {}});
    return Loaded.MF
               ? ""
               : "the result cannot be read: " + Loaded.Problems[0].Message;
  }

  std::string infer() {
    std::vector<Edit> Edits;
    {
      Analyses Facts(*Loaded.MF, Loaded.Origin);
      Edits = inferLiveness(Facts);
    }
    return patchAndReload(SourceMap(Text.text(), false), std::move(Edits));
  }

  std::vector<Finding> check() {
    RuleOptions Rules{Options.Rules, Options.LowerVirtual,
                      /*Cautious=*/Applies && Options.SafeOnly};
    if (Options.ExpandCopies)
      Rules.ExpandCopy = [&](const PhysicalCopy &Copy) {
        auto [Known, IsNew] = Moves.try_emplace(Copy);
        return IsNew ? Known->second = expandCopy(*Loaded.MF, Copy)
                     : Known->second;
      };
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    CheckResult Result =
        Checker(Rules).run(Facts, Earlier ? &Earlier->Code : nullptr);
    if (!std::exchange(Counted, true))
      addReads(Report.Reads, {"", Result.Reads});
    return std::move(Result.Findings);
  }

  Outcome outcomeOf(const Finding &Found) const {
    if (!Applies || Found.Level != Severity::Error ||
        Found.Fix.Trust == Grade::None)
      return Outcome::Reported;
    return Options.SafeOnly && Found.Fix.Trust == Grade::Assumed
               ? Outcome::Withheld
               : Outcome::Repaired;
  }

  /// A later round adds only what it is the first to see.
  void record(const Describer &Places, ArrayRef<Finding> Findings) {
    std::vector<Key> Round;
    for (const Finding &Found : Findings) {
      Diagnostic New =
          Places.describe(Found, Earlier ? &Earlier->Places : nullptr);
      New.Result = outcomeOf(Found);
      Round.emplace_back(New.Key, New.Where.Line,
                         New.Result == Outcome::Repaired);
      if (!Recorded.contains(Round.back()))
        Report.Findings.push_back(std::move(New));
    }
    Recorded.insert(Round.begin(), Round.end());
  }

  std::string repeat() {
    for (unsigned Round = 0; Round != MostRounds; ++Round) {
      std::vector<Finding> Findings = check();
      if (Findings.empty())
        return {};
      Describer Places(File.Text, Text, Loaded.Name, File.Docs.IsLog);
      record(Places, Findings);

      std::vector<Edit> Edits;
      bool Pending = false;
      for (const Finding &Found : Findings) {
        if (outcomeOf(Found) != Outcome::Repaired)
          continue;
        append_range(Edits, Found.Fix.Edits);
        Pending = true;
      }
      if (!Pending)
        return {};
      if (Round == 0 && canVerify(*Loaded.MF))
        Unrepaired = Text.text();
      if (std::string Failure = patchAndReload(Places.map(), std::move(Edits));
          !Failure.empty())
        return Failure;
    }
    return "they keep calling for more repairs";
  }

  using Key = std::tuple<Identity, unsigned, bool>;

  InputFile &File;
  PatchedText Text;
  LoadedFunction Loaded;
  const EarlierFunction *Earlier;
  const RepairOptions &Options;
  bool Applies;
  FileReport &Report;
  RepairAttempt Attempt;
  std::optional<std::string> Unrepaired; ///< If LLVM's verifier can take it.
  std::set<Key> Recorded;
  std::map<PhysicalCopy, std::vector<std::string>> Moves;
  bool Changed = false, Counted = false;
};

void undo(const RepairAttempt &Failed, Location Where, FileReport &Report) {
  for (Diagnostic &Each : MutableArrayRef(Report.Findings)
                              .slice(Failed.FirstFinding, Failed.NumFindings))
    if (Each.Result == Outcome::Repaired)
      Each.Result = Outcome::Undone;
  (Failed.Infers ? Report.Problems : Report.Notes)
      .push_back({std::move(Where),
                  formatted("'{}' is left as it was, because its repairs do "
                            "not hold: {}",
                            Failed.Name, Failed.Failure)});
}

void verify(Loader &Functions, MutableArrayRef<RepairAttempt> Attempts) {
  auto Asked = make_filter_range(Attempts, [](const RepairAttempt &Each) {
    return Each.ToVerify.has_value();
  });
  std::vector<const Rewrite *> Rewrites;
  for (const RepairAttempt &Each : Attempts)
    if (Each.ToVerify)
      Rewrites.push_back(&*Each.ToVerify);
  for (auto [Each, Complaint] : zip(Asked, newComplaints(Functions, Rewrites)))
    if (!Complaint.empty())
      Each.Failure = formatted("LLVM's verifier then says '{}'", Complaint);
}

} // namespace

std::optional<RepairAttempt>
checkAndRepair(InputFile &File, const FunctionDocument &Document,
               LoadedFunction Loaded, const EarlierFunction *Earlier,
               const RepairOptions &Options, bool Applies, FileReport &Report) {
  return Repairer(File, Document, std::move(Loaded), Earlier, Options, Applies,
                  Report)
      .run();
}

std::vector<Patch> settleRepairs(InputFile &File,
                                 std::vector<RepairAttempt> Attempts,
                                 FileReport &Report) {
  verify(*File.Functions, Attempts);
  std::vector<Patch> Patches;
  for (RepairAttempt &Each : Attempts) {
    if (!Each.Failure.empty()) {
      undo(Each, File.Text.locate(Each.NameText), Report);
      continue;
    }
    if (Each.Infers && Each.Applies)
      Report.Notes.push_back(
          {File.Text.locate(Each.NameText),
           formatted("wrote the live-in lists of '{}' and turned tracking on",
                     Each.Name)});
    move(Each.Patches, std::back_inserter(Patches));
  }
  return Patches;
}

} // namespace mirfix
