#include "repair/Repairer.h"

#include "check/Checker.h"
#include "repair/Arguments.h"
#include "repair/Moves.h"
#include "rules/Inference.h"
#include "support/Format.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A repair can uncover or postpone another, but not for long.
constexpr unsigned MaxRounds = 16;

/// Each costs a run of the verifier over the whole function.
constexpr size_t MaxRepairsTriedAlone = 64;

std::string describeComplaint(StringRef Complaint) {
  return formatted("LLVM's verifier then says '{}'", Complaint);
}

class Repairer {
public:
  Repairer(const RepairRequest &Request, LoadedFunction Loaded)
      : Request(Request), File(Request.File), Options(Request.Options),
        Text(Request.Document.Text), Loaded(std::move(Loaded)) {}

  RepairAttempt run() {
    // Reloading points NameText into the patched text.
    Attempt.Name = Loaded.Name;
    Attempt.NameText = Loaded.NameText;
    Attempt.Failure = infer();
    if (Attempt.Failure.empty())
      Attempt.Failure = repeat();
    stable_sort(Attempt.Findings, [](const Diagnostic &A, const Diagnostic &B) {
      return A.Where.Line < B.Where.Line;
    });
    if (!Attempt.Failure.empty() || !Changed)
      return std::move(Attempt);
    if (Unrepaired && canVerify(*Loaded.MF))
      Attempt.ToVerify = {std::move(*Unrepaired), Text.text().str()};
    size_t Offset = Text.original().begin() - File.Text.text().begin();
    if (Request.Applies)
      for (Patch &Each : changedLines(Text))
        Attempt.Patches.push_back(
            {Offset + Each.Begin, Offset + Each.End, std::move(Each.Text)});
    return std::move(Attempt);
  }

  std::map<FindingKey, std::string> tryEachAlone() {
    if (!infer().empty())
      return {};
    Describer Places(File.Text, Text, Loaded.Name, File.Docs.IsLog);
    std::vector<FindingKey> Keys;
    std::vector<Rewrite> Rewrites;
    for (const Finding &Found : check()) {
      FindingKey Key{Identity::of(Found), Places.locate(Found.Where).Line};
      if (outcomeOf(Found, Key) != Outcome::Repaired ||
          Keys.size() == MaxRepairsTriedAlone)
        continue;
      PatchedText Alone(Text.text());
      Alone.apply(patchesFor(Places.map(), Found.Fix.Edits));
      Keys.push_back(Key);
      Rewrites.push_back({Text.text().str(), Alone.text().str()});
    }
    std::map<FindingKey, std::string> Failing;
    for (auto [Key, Complaint] :
         zip(Keys, newComplaints(*File.Functions, Rewrites)))
      if (!Complaint.empty())
        Failing[Key] = describeComplaint(Complaint);
    return Failing;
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
    Attempt.Infers = !Loaded.MF->getRegInfo().tracksLiveness();
    if (!Attempt.Infers)
      return {};
    std::vector<Edit> Edits;
    {
      Analyses Facts(*Loaded.MF, Loaded.Origin);
      Edits = inferLiveness(Facts);
    }
    return patchAndReload(SourceMap(Text.text(), false), std::move(Edits));
  }

  std::vector<Finding> check() {
    RuleOptions Rules{Options.Rules, Options.LowerVirtual,
                      /*MovesNeedAllLanes=*/Request.Applies && Options.SafeOnly,
                      Request.LacksEarlier};
    if (Options.ExpandCopies)
      Rules.ExpandCopy = [&](const PhysicalCopy &Copy) {
        auto [Known, IsNew] = Moves.try_emplace(Copy);
        return IsNew ? Known->second = expandCopy(*Loaded.MF, Copy)
                     : Known->second;
      };
    Loaded.Origin.Inferred = Arguments.value_or(Provenance::Arguments());
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    CheckResult Result = Checker(Rules).run(
        Facts, Request.Earlier ? &Request.Earlier->Code : nullptr);
    // Finding the arguments takes a compile, so it waits for a need.
    if (!Arguments && any_of(Result.Findings, [](const Finding &Each) {
          return Each.Rule.ends_with("-def") && Each.Register.starts_with('$');
        })) {
      Arguments = inferArguments(Loaded);
      if (!Arguments->Registers.empty())
        return check();
    }
    if (!std::exchange(Counted, true)) {
      Attempt.Reads = Result.Reads;
      Attempt.Unchecked = std::move(Result.Unchecked);
    }
    return std::move(Result.Findings);
  }

  /// Which repairs are made. Another repair may remove the evidence against
  /// one, so what was once left stays left.
  Outcome outcomeOf(const Finding &Found, const FindingKey &Key) {
    if (!Request.Applies || Found.Level != Severity::Error ||
        Found.Fix.Trust == Grade::None)
      return Outcome::Reported;
    if (Request.Barred.contains(Key))
      return Outcome::Undone;
    if (Options.SafeOnly && Found.Fix.Trust == Grade::Assumed)
      Left.emplace(Key, Outcome::Withheld);
    if (!Options.AssumeStale && Found.Fix.AssumesStale)
      Left.emplace(Key, Outcome::Refused);
    return Left.contains(Key) ? Left[Key] : Outcome::Repaired;
  }

  /// Returns the edits to make. A later round adds to the findings only what it
  /// is the first to see.
  std::optional<std::vector<Edit>> record(const Describer &Places,
                                          ArrayRef<Finding> Findings) {
    std::optional<std::vector<Edit>> Edits;
    std::vector<std::pair<FindingKey, bool>> Round;
    for (const Finding &Found : Findings) {
      Diagnostic New = Places.describe(
          Found, Request.Earlier ? &Request.Earlier->Places : nullptr);
      FindingKey Key{Identity::of(Found), New.Where.Line};
      New.Result = outcomeOf(Found, Key);
      if (New.Result == Outcome::Undone)
        New.RepairSummary += "; " + Request.Barred.at(Key);
      if (New.Result == Outcome::Repaired)
        append_range(Edits ? *Edits : Edits.emplace(), Found.Fix.Edits);
      if (!Recorded.contains(
              Round.emplace_back(Key, New.Result == Outcome::Repaired)))
        Attempt.Findings.push_back(std::move(New));
    }
    Recorded.insert(Round.begin(), Round.end());
    return Edits;
  }

  std::string repeat() {
    for (unsigned Round = 0; Round != MaxRounds; ++Round) {
      std::vector<Finding> Findings = check();
      if (Findings.empty())
        return {};
      Describer Places(File.Text, Text, Loaded.Name, File.Docs.IsLog);
      std::optional<std::vector<Edit>> Edits = record(Places, Findings);
      if (!Edits)
        return {};
      if (Round == 0 && canVerify(*Loaded.MF))
        Unrepaired = Text.text();
      if (std::string Failure = patchAndReload(Places.map(), std::move(*Edits));
          !Failure.empty())
        return Failure;
    }
    return "they keep calling for more repairs";
  }

  const RepairRequest &Request;
  InputFile &File;
  const RepairOptions &Options;
  PatchedText Text;
  LoadedFunction Loaded;
  RepairAttempt Attempt;
  std::optional<std::string> Unrepaired; ///< If LLVM's verifier can take it.
  std::optional<Provenance::Arguments> Arguments;
  std::set<std::pair<FindingKey, bool>> Recorded;
  std::map<FindingKey, Outcome> Left;
  std::map<PhysicalCopy, std::vector<std::string>> Moves;
  bool Changed = false, Counted = false;
};

} // namespace

RepairAttempt checkAndRepair(const RepairRequest &Request,
                             LoadedFunction Loaded) {
  return Repairer(Request, std::move(Loaded)).run();
}

std::map<FindingKey, std::string>
findFailingRepairs(const RepairRequest &Request, LoadedFunction Loaded) {
  return Repairer(Request, std::move(Loaded)).tryEachAlone();
}

void verifyRepairs(Loader &Functions, MutableArrayRef<RepairAttempt> Attempts) {
  std::vector<RepairAttempt *> Asked;
  std::vector<Rewrite> Rewrites;
  for (RepairAttempt &Each : Attempts)
    if (Each.ToVerify) {
      Asked.push_back(&Each);
      Rewrites.push_back(std::move(*Each.ToVerify));
    }
  for (auto [Each, Complaint] : zip(Asked, newComplaints(Functions, Rewrites)))
    if (!Complaint.empty())
      Each->Failure = describeComplaint(Complaint);
}

} // namespace mirfix
