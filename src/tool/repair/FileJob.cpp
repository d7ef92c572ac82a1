#include "repair/FileJob.h"

#include "dataflow/Analyses.h"
#include "llc/LitTest.h"
#include "repair/Complaints.h"
#include "repair/Repairer.h"

#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

class FileJob {
public:
  FileJob(InputFile &File, InputFile *BeforeFile, const FileOptions &Options,
          FileReport &Report)
      : File(File), BeforeFile(BeforeFile), Options(Options), Report(Report) {
    // A log has many dumps of a function; the last is the nearest.
    if (BeforeFile)
      for (const FunctionDocument &Document : BeforeFile->Docs.Functions)
        BeforeDocuments[BeforeFile->Functions->nameOf(Document)] = &Document;
  }

  /// Returns patches of whole lines.
  std::vector<Patch> run() {
    std::vector<RepairAttempt> Attempts;
    std::vector<const FunctionDocument *> Documents;
    bool Infers = Options.InferLiveness && !File.Docs.IsLog;
    for (const FunctionDocument &Document : File.Docs.Functions) {
      std::optional<LoadedFunction> Loaded =
          File.load(Document, Report, Infers);
      if (!Loaded)
        continue;
      IsTooLargeForLlc |= isTooLargeToVerify(*Loaded->MF);
      auto Earlier = loadEarlier(*Loaded, Report);
      RepairRequest Request = requestFor(Document, Earlier.get());
      Attempts.push_back(checkAndRepair(Request, std::move(*Loaded)));
      Documents.push_back(&Document);
    }
    verifyRepairs(*File.Functions, Attempts);
    std::vector<Patch> Patches;
    for (auto [Each, Document] : zip(Attempts, Documents)) {
      if (!Each.Failure.empty())
        retryWithoutFailingRepairs(*Document, Each);
      addToReport(Each);
      if (Each.Failure.empty())
        move(Each.Patches, std::back_inserter(Patches));
    }
    return Patches;
  }

  bool IsTooLargeForLlc = false;

private:
  bool applies() const {
    return Options.Makes != FileOptions::Nothing && !File.Docs.IsLog;
  }

  RepairRequest requestFor(const FunctionDocument &Document,
                           const EarlierFunction *Earlier) {
    return {File,     Options, applies(),
            Document, Earlier, BeforeFile && !Earlier};
  }

  void retryWithoutFailingRepairs(const FunctionDocument &Document,
                                  RepairAttempt &Failed) {
    LoadedFunction Loaded = File.Functions->load(Document);
    FileReport Repeats;
    auto Earlier = loadEarlier(Loaded, Repeats);
    RepairRequest Request = requestFor(Document, Earlier.get());
    Request.Barred = findFailingRepairs(Request, std::move(Loaded));
    if (Request.Barred.empty())
      return;
    Failed = checkAndRepair(Request, File.Functions->load(Document));
    verifyRepairs(*File.Functions, Failed);
  }

  void addToReport(RepairAttempt &Done) {
    auto Where = [&] { return File.Text.locate(Done.NameText); };
    if (!Done.Failure.empty()) {
      for_each(Done.Findings, std::mem_fn(&Diagnostic::undoRepair));
      (Done.Infers ? Report.Problems : Report.Notes)
          .push_back(
              {Where(),
               formatted("'{}' is left as it was, because its repairs do "
                         "not hold: {}",
                         Done.Name, Done.Failure)});
    } else if (Done.Infers && applies()) {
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

  std::unique_ptr<EarlierFunction> loadEarlier(const LoadedFunction &Later,
                                               FileReport &Report) {
    if (!BeforeFile)
      return nullptr;
    const FunctionDocument *Document = BeforeDocuments.lookup(Later.Name);
    if (!Document) {
      Report.Unchecked.push_back(
          {BeforeFile->Text.locate(StringRef()),
           formatted("there is no function '{}' here, so whether its reads got "
                     "other values cannot be told",
                     Later.Name)});
      return nullptr;
    }
    LoadedFunction Loaded = BeforeFile->Functions->load(*Document);
    if (Loaded.MF && &Loaded.MF->getTarget().getTarget() !=
                         &Later.MF->getTarget().getTarget())
      Loaded.Problems.push_back(
          {Loaded.NameText, "this dump is for another target"});
    for (const TextProblem &Each : Loaded.Problems)
      Report.Problems.push_back(BeforeFile->Text.locate(Each));
    if (!Loaded.Problems.empty())
      return nullptr;
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    return std::unique_ptr<EarlierFunction>(new EarlierFunction{
        Snapshot(Facts.effects(), Facts.declared()),
        {BeforeFile->Text, *Document, Loaded.Name, BeforeFile->Docs.IsLog}});
  }

  InputFile &File;
  InputFile *BeforeFile;
  const FileOptions &Options;
  FileReport &Report;
  StringMap<const FunctionDocument *> BeforeDocuments;
};

/// A repair that leaves no error says what llc still has against its output.
void verifyOutput(const InputFile &File, bool IsTooLarge,
                  const CheckOptions &Rules, FileResult &Result) {
  FileReport &Report = Result.Report;
  if (!Report.Problems.empty() ||
      any_of(Report.Findings, [](const Diagnostic &Each) {
        return Each.Level == Severity::Error &&
               Each.Result != Outcome::Repaired;
      }))
    return;
  const TargetSpec &Target = File.Functions->target();
  StringRef Input = File.Text.text();
  LlcAnswer Answer =
      IsTooLarge ? LlcAnswer{{}, {}, "would take too long"}
                 : readAsLlc(Result.Changed ? Result.Output : Input, Target);
  Location Where = File.Text.locate(File.Seen.lookup(Answer.Function));
  if (Answer.accepts())
    return;
  if (Result.Changed && !IsTooLarge && readAsLlc(Input, Target).accepts()) {
    Report.Problems.push_back(
        {Where, "llc takes the input, but would not take the repair: " +
                    Answer.Complaint + Answer.Crash});
  } else if (Answer.Complaint.empty()) {
    Report.Unchecked.push_back(
        {Where,
         "whether llc takes the output is not checked: LLVM's verifier " +
             Answer.Crash});
  } else {
    Diagnostic &New = Report.Findings.emplace_back();
    New.Rule = "verifier";
    New.Level = Rules.Strict ? Severity::Error : Severity::Warning;
    New.Function = Answer.Function;
    New.Message = "llc still rejects the output: " + Answer.Complaint;
    New.Where = Where;
    New.RepairSummary = "mirfix has no finding of its own for this";
  }
}

FileResult processForTarget(InputFile &File, const FileOptions &Options) {
  FileResult Result;
  FileReport &Report = Result.Report;
  StringRef Path = Report.Path = File.Text.path();
  std::unique_ptr<InputFile> Before;
  if (!Options.Before.empty()) {
    Before = InputFile::open(Options.Before, File.Functions->target(),
                             Report.Problems);
    if (!Before)
      return Result;
  }
  File.noteLimits(Report);
  if (File.Docs.IsLog && Options.Makes != FileOptions::Nothing)
    Report.Problems.push_back(
        {File.Text.locate(StringRef()),
         "a log is never repaired; run 'mirfix check' on it, "
         "or make a dump with 'llc -stop-after=PASS'"});

  FileJob Job(File, Before.get(), Options, Report);
  std::vector<Patch> Patches = Job.run();
  quoteComplaints(File, Options.Rules, Report);
  Result.Changed = !Patches.empty();
  if (Options.Makes == FileOptions::Diff)
    Result.Diff =
        unifiedDiff(Path == "-" ? "stdin.mir" : relativePath(Path, "."),
                    File.Text.text(), Patches);
  if (Result.Changed || Options.Makes == FileOptions::RepairedText) {
    PatchedText Whole(File.asSaved());
    Whole.apply(Patches);
    Result.Output = Whole.text();
  }
  if (Options.VerifiesOutput && Options.Makes != FileOptions::Nothing)
    verifyOutput(File, Job.IsTooLargeForLlc, Options.Rules, Result);
  return Result;
}

FileReport checkCopy(StringRef Path, StringRef Text, FileOptions Options,
                     const TargetSpec &Target) {
  Options.Makes = FileOptions::Nothing;
  FileReport Unread;
  auto File =
      InputFile::open(Source(Path, Text), Path, Target, Unread.Problems);
  return File ? processForTarget(*File, Options).Report : Unread;
}

/// Adds what only this target finds. That is not repaired, since the edit might
/// be wrong for the first target.
void addFindingsFor(const RunTarget &Run, const InputFile &File,
                    const FileOptions &Options, FileResult &Result) {
  FileReport &Report = Result.Report;
  Location Line = File.Text.locate(Run.Where);
  std::string Named = join(Run.Target.arguments(), " ");
  FileReport Own =
      checkCopy(Report.Path, File.Text.text(), Options, Run.Target);
  if (Report.Problems.empty() && !Own.Problems.empty())
    Report.Unchecked.push_back({Line,
                                formatted("not all is checked for {}: {}",
                                          Named, Own.Problems[0].Message),
                                /*IsWarning=*/true});

  auto KeyOf = [](const Diagnostic &Found) {
    return std::tuple(Found.Where.Line, Found.Where.Column, Found.Rule,
                      Found.Level);
  };
  std::map<decltype(KeyOf({})), Outcome> Known;
  for (const Diagnostic &Found : Report.Findings)
    Known.emplace(KeyOf(Found), Found.Result);
  long Left = 0;
  for (Diagnostic &Found : Own.Findings) {
    auto Same = Known.find(KeyOf(Found));
    Left += Found.Level == Severity::Error &&
            (Same == Known.end() || Same->second != Outcome::Repaired);
    if (Same != Known.end())
      continue;
    Found.Notes.push_back(
        {Line,
         formatted(
             "found for the target of this RUN line; to repair it, pass {}",
             Named)});
    Report.Findings.push_back(std::move(Found));
  }
  if (Result.Changed &&
      std::ranges::count(
          checkCopy(Report.Path, Result.Output, Options, Run.Target).Findings,
          Severity::Error, &Diagnostic::Level) > Left)
    Report.Problems.push_back(
        {Line, "the repair for the first target is wrong for the target of "
               "this RUN line; choose one with --mtriple"});
}

void warnAboutTest(const InputFile &File, FileReport &Report) {
  if (expectsFailure(File.Docs))
    Report.Notes.push_back(
        {File.Text.locate(StringRef()),
         "this test is meant to fail, and the repair may remove its reason",
         /*IsWarning=*/true});
  if (StringRef Line = firstCheckLine(File.Docs, File.Text.text());
      !Line.empty())
    Report.Notes.push_back(
        {File.Text.locate(Line),
         "the repair may outdate the CHECK lines; run the test again",
         /*IsWarning=*/true});
}

} // namespace

FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options) {
  FileResult Result;
  Result.Report.Path = Path;
  if (Text && Options.Makes != FileOptions::Nothing &&
      Options.SparesFailingTests &&
      expectsFailure(scanDocuments(Text->text()))) {
    Result.Report.Notes.push_back(
        {Text->locate(StringRef()),
         "left alone: this test is meant to fail; name the file to repair it"});
    return Result;
  }
  auto File = InputFile::open(std::move(Text), Path, Options.Target,
                              Result.Report.Problems);
  if (!File)
    return Result;
  Result = processForTarget(*File, Options);
  for (const RunTarget &Run :
       otherTargets(File->Docs, Options.Target, File->Functions->target()))
    addFindingsFor(Run, *File, Options, Result);
  if (Result.Changed && Result.Report.Problems.empty())
    warnAboutTest(*File, Result.Report);

  return Result;
}

} // namespace mirfix
