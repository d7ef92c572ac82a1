#include "repair/Repairer.h"

#include "check/Checker.h"
#include "locate/Describer.h"
#include "repair/TargetQueries.h"
#include "repair/Verifier.h"
#include "rules/Inference.h"
#include "support/Format.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A repair can uncover or postpone another, but not for long.
constexpr unsigned MaxRounds = 16;

/// Each costs a run of the verifier over the whole function.
constexpr size_t MaxRepairsTriedAlone = 64;

/// A function as it was before the pass.
struct EarlierFunction {
  values::Program Code;
  Describer Places;
};

/// Tells a finding again in a later round: what it is, and its line.
using FindingKey = std::pair<Identity, unsigned>;

/// The repairs not to make, and why they do not hold.
using BarredRepairs = std::map<FindingKey, std::string>;

/// The repairs of a function, before it is known whether they hold.
struct RepairAttempt {
  const FunctionDocument *Document = nullptr;
  std::string Name;
  StringRef NameText;
  std::vector<Diagnostic> Findings;
  std::vector<std::string> Unchecked;
  ReadCounts Reads;
  bool Infers = false;
  std::vector<Patch> Patches; ///< Of whole lines of the file.
  std::optional<Rewrite> ToVerify;
  std::string Failure; ///< Why they do not hold.
};

class Repairer {
public:
  Repairer(InputFile &File, const FileOptions &Options,
           const FunctionDocument &Document, LoadedFunction Loaded,
           const EarlierFunction *Earlier, BarredRepairs Barred = {})
      : File(File), Options(Options), Earlier(Earlier),
        Barred(std::move(Barred)),
        Applies(Options.repairs() && !File.Docs.IsLog), Text(Document.Text),
        Loaded(std::move(Loaded)) {
    Attempt.Document = &Document;
  }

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
    if (Applies)
      for (Patch &Each : changedLines(Text))
        Attempt.Patches.push_back(
            {Offset + Each.Begin, Offset + Each.End, std::move(Each.Text)});
    return std::move(Attempt);
  }

  /// For an attempt that has failed: the repairs that fail even alone.
  BarredRepairs tryEachAlone() {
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
    BarredRepairs Failing;
    for (auto [Key, Complaint] :
         zip(Keys, newComplaints(*File.Functions, Rewrites)))
      if (!Complaint.empty())
        Failing[Key] = Complaint;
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
                      /*MovesNeedAllLanes=*/Applies && Options.SafeOnly,
                      /*LacksEarlier=*/!Options.Before.empty() && !Earlier};
    Rules.Thorough = true;
    if (Options.ExpandCopies)
      Rules.ExpandCopy = [&](const PhysicalCopy &Copy) {
        auto [Known, IsNew] = Moves.try_emplace(Copy);
        return IsNew ? Known->second = expandCopy(*Loaded.MF, Copy)
                     : Known->second;
      };
    Loaded.Origin.Inferred = Arguments.value_or(Provenance::Arguments());
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    CheckResult Result =
        Checker(Rules).run(Facts, Earlier ? &Earlier->Code : nullptr);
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
    if (!Applies || Found.Level != Severity::Error ||
        Found.Fix.Trust == Grade::None)
      return Outcome::Reported;
    if (Barred.contains(Key))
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
      Diagnostic New =
          Places.describe(Found, Earlier ? &Earlier->Places : nullptr);
      FindingKey Key{Identity::of(Found), New.Where.Line};
      New.Result = outcomeOf(Found, Key);
      if (New.Result == Outcome::Undone)
        New.RepairSummary += "; " + Barred.at(Key);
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

  InputFile &File;
  const FileOptions &Options;
  const EarlierFunction *Earlier;
  BarredRepairs Barred;
  bool Applies; ///< Otherwise it only checks.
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

/// The dump from before the pass, if one was given.
class EarlierDump {
public:
  EarlierDump(InputFile *File, ArrayRef<MeaningsFile> Meanings)
      : File(File), Meanings(Meanings) {
    // A log has many dumps of a function; the last is the nearest.
    if (File)
      for (const FunctionDocument &Document : File->Docs.Functions)
        ByName[File->Functions->nameOf(Document)] = &Document;
  }

  std::unique_ptr<EarlierFunction> load(const LoadedFunction &Later,
                                        FileReport &Report) {
    if (!File)
      return nullptr;
    const FunctionDocument *Document = ByName.lookup(Later.Name);
    if (!Document) {
      Report.Unchecked.push_back(
          {File->Text.locate(StringRef()),
           formatted("there is no function '{}' here, so whether its reads got "
                     "other values cannot be told",
                     Later.Name)});
      return nullptr;
    }
    LoadedFunction Loaded = File->Functions->load(*Document);
    if (Loaded.MF && &Loaded.MF->getTarget().getTarget() !=
                         &Later.MF->getTarget().getTarget())
      Loaded.Problems.push_back(
          {Loaded.NameText, "this dump is for another target"});
    for (const TextProblem &Each : Loaded.Problems)
      Report.Problems.push_back(File->Text.locate(Each));
    if (!Loaded.Problems.empty())
      return nullptr;
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    return std::unique_ptr<EarlierFunction>(new EarlierFunction{
        {Facts.effects(), Facts.declared(), Meanings},
        {File->Text, Document->Text, Loaded.Name, File->Docs.IsLog}});
  }

private:
  InputFile *File;
  ArrayRef<MeaningsFile> Meanings;
  StringMap<const FunctionDocument *> ByName;
};

/// Asks LLVM's verifier about each attempt, and sets its failure.
void verifyRepairs(Loader &Functions, MutableArrayRef<RepairAttempt> Attempts) {
  std::vector<RepairAttempt *> Asked;
  std::vector<Rewrite> Rewrites;
  for (RepairAttempt &Each : Attempts)
    if (Each.ToVerify) {
      Asked.push_back(&Each);
      Rewrites.push_back(std::move(*Each.ToVerify));
    }
  for (auto [Each, Complaint] : zip(Asked, newComplaints(Functions, Rewrites)))
    Each->Failure = Complaint;
}

void retryWithoutFailingRepairs(RepairAttempt &Failed, InputFile &File,
                                EarlierDump &Before,
                                const FileOptions &Options) {
  const FunctionDocument &Document = *Failed.Document;
  LoadedFunction Loaded = File.Functions->load(Document);
  FileReport Repeats;
  auto Earlier = Before.load(Loaded, Repeats);
  BarredRepairs Barred =
      Repairer(File, Options, Document, std::move(Loaded), Earlier.get())
          .tryEachAlone();
  if (Barred.empty())
    return;
  Failed = Repairer(File, Options, Document, File.Functions->load(Document),
                    Earlier.get(), std::move(Barred))
               .run();
  verifyRepairs(*File.Functions, Failed);
}

void addToReport(RepairAttempt &Done, const InputFile &File, bool Applies,
                 FileReport &Report) {
  auto Where = [&] { return File.Text.locate(Done.NameText); };
  if (!Done.Failure.empty()) {
    for_each(Done.Findings, std::mem_fn(&Diagnostic::undoRepair));
    (Done.Infers ? Report.Problems : Report.Notes)
        .push_back({Where(),
                    formatted("'{}' is left as it was, because its repairs do "
                              "not hold: {}",
                              Done.Name, Done.Failure)});
  } else if (Done.Infers && Applies) {
    Report.Notes.push_back(
        {Where(),
         formatted("wrote the live-in lists of '{}' and turned tracking on",
                   Done.Name)});
  }
  if (!Done.Unchecked.empty())
    Report.addUnchecked(Where(), Done.Name, Done.Unchecked);
  addReads(Report.Reads, {"", Done.Reads});
  move(Done.Findings, std::back_inserter(Report.Findings));
}

} // namespace

FileRepairs repairFunctions(InputFile &File, InputFile *BeforeFile,
                            const FileOptions &Options, FileReport &Report) {
  FileRepairs Result;
  EarlierDump Before(BeforeFile, Options.Rules.Meanings);
  std::vector<RepairAttempt> Attempts;
  bool Infers = Options.InferLiveness && !File.Docs.IsLog;
  for (const FunctionDocument &Document : File.Docs.Functions)
    if (auto Loaded = File.load(Document, Report, Infers)) {
      Result.IsTooLargeForLlc |= isTooLargeToVerify(*Loaded->MF);
      auto Earlier = Before.load(*Loaded, Report);
      Attempts.push_back(
          Repairer(File, Options, Document, std::move(*Loaded), Earlier.get())
              .run());
    }
  verifyRepairs(*File.Functions, Attempts);
  for (RepairAttempt &Each : Attempts) {
    if (!Each.Failure.empty())
      retryWithoutFailingRepairs(Each, File, Before, Options);
    addToReport(Each, File, Options.repairs() && !File.Docs.IsLog, Report);
    if (Each.Failure.empty())
      move(Each.Patches, std::back_inserter(Result.Patches));
  }
  return Result;
}

} // namespace mirfix
