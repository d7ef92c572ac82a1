#include "fix/Repairer.h"

#include "check/Checker.h"
#include "mir/Moves.h"
#include "mir/Verifier.h"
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
        Earlier(Earlier), Options(Options), Applies(Applies), Report(Report),
        FirstFinding(Report.Findings.size()) {}

  std::vector<Patch> run() {
    bool Infers = !Loaded.MF->getRegInfo().tracksLiveness();
    // Reloading points NameText into the patched text.
    StringRef Name = Loaded.NameText;
    std::string Failure = Infers ? infer() : "";
    if (Failure.empty())
      Failure = repeat();
    std::stable_sort(Report.Findings.begin() + FirstFinding,
                     Report.Findings.end(),
                     [](const Diagnostic &A, const Diagnostic &B) {
                       return A.Where.Line < B.Where.Line;
                     });
    if (!Failure.empty()) {
      undo(File.Text.locate(Name), Failure, Infers);
      return {};
    }
    if (Infers && Applies)
      Report.Notes.push_back(
          {File.Text.locate(Name),
           formatted("wrote the live-in lists of '{}' and turned "
                     "tracking on",
                     Loaded.Name)});
    return Applies && Changed ? changedLines(Text) : std::vector<Patch>();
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
    std::optional<StringMap<unsigned>> Complaints;
    for (unsigned Round = 0; Round != MostRounds; ++Round) {
      std::vector<Finding> Findings = check();
      if (Findings.empty())
        return newComplaint(Complaints);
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
        return newComplaint(Complaints);
      if (Round == 0)
        Complaints = verifierComplaints(*Loaded.MF);
      if (std::string Failure = patchAndReload(Places.map(), std::move(Edits));
          !Failure.empty())
        return Failure;
    }
    return "they keep calling for more repairs";
  }

  /// LLVM rejects some of llc's own output, so only what is new counts.
  std::string newComplaint(const std::optional<StringMap<unsigned>> &Before) {
    if (!Before)
      return {};
    if (auto After = verifierComplaints(*Loaded.MF))
      for (const auto &Each : *After)
        if (Each.second > Before->lookup(Each.first()))
          return formatted("LLVM's verifier then says '{}'", Each.first());
    return {};
  }

  void undo(Location Where, StringRef Failure, bool WasInferring) {
    for (Diagnostic &Each : drop_begin(Report.Findings, FirstFinding))
      if (Each.Result == Outcome::Repaired)
        Each.Result = Outcome::Undone;
    (WasInferring ? Report.Problems : Report.Notes)
        .push_back({std::move(Where),
                    formatted("'{}' is left as it was, because its repairs do "
                              "not hold: {}",
                              Loaded.Name, Failure)});
  }

  using Key = std::tuple<Identity, unsigned, bool>;

  InputFile &File;
  PatchedText Text;
  LoadedFunction Loaded;
  const EarlierFunction *Earlier;
  const RepairOptions &Options;
  bool Applies;
  FileReport &Report;
  size_t FirstFinding;
  std::set<Key> Recorded;
  std::map<PhysicalCopy, std::vector<std::string>> Moves;
  bool Changed = false, Counted = false;
};

} // namespace

std::vector<Patch>
checkAndRepair(InputFile &File, const FunctionDocument &Document,
               LoadedFunction Loaded, const EarlierFunction *Earlier,
               const RepairOptions &Options, bool Applies, FileReport &Report) {
  return Repairer(File, Document, std::move(Loaded), Earlier, Options, Applies,
                  Report)
      .run();
}

} // namespace mirfix
