#include "repair/FileJob.h"

#include "repair/LitTest.h"
#include "repair/Repairer.h"
#include "repair/Verifier.h"
#include "system/Progress.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mirfix {

/// A repair that leaves no error says what llc still has against its output.
static void verifyOutput(const InputFile &File, bool IsTooLarge,
                         const CheckOptions &Rules, FileResult &Result) {
  FileReport &Report = Result.Report;
  if (!Report.Problems.empty() ||
      any_of(Report.Findings, std::mem_fn(&Diagnostic::isOpenError)))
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

static FileResult processForTarget(InputFile &File,
                                   const FileOptions &Options) {
  FileResult Result;
  FileReport &Report = Result.Report;
  StringRef Path = Report.Path = File.Text.path();
  std::unique_ptr<InputFile> Before;
  if (!Options.Before.empty()) {
    Before = InputFile::open(Options.Before, File.Functions->target(),
                             Report.Problems);
    if (!Before)
      return Result;
    Before->Functions->keepAll();
    File.Functions->keepAll();
  }
  File.noteLimits(Report);
  for (const Crash &Each : File.Docs.Crashes)
    Report.Unchecked.push_back(
        {File.Text.locate(Each.Where),
         "the compile died here; 'mirfix blame' tells more",
         /*IsWarning=*/true});
  if (File.Docs.IsLog && Options.repairs())
    Report.addProblem("a log is never repaired; run 'mirfix check' on it, "
                      "or make a dump with 'llc -stop-after=PASS'");

  auto [Patches, IsTooLarge] =
      repairFunctions(File, Before.get(), Options, Report);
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
  if (Options.VerifiesOutput && Options.repairs())
    verifyOutput(File, IsTooLarge, Options.Rules, Result);
  return Result;
}

FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options) {
  FileResult Result{{Path.str()}, {}, {}};
  if (Text && Options.repairs() && Options.SparesFailingTests &&
      expectsFailure(scanDocuments(Text->text()))) {
    Result.Report.addNote(
        "left alone: this test is meant to fail; name the file to repair it");
    return Result;
  }
  auto File = InputFile::open(std::move(Text), Path, Options.Target,
                              Result.Report.Problems);
  if (!File)
    return Result;
  Result = processForTarget(*File, Options);
  checkOtherTargets(
      *File, Options.Target,
      Result.Changed ? StringRef(Result.Output) : StringRef(), Result.Report,
      [&](StringRef Copy, const TargetSpec &Target) {
        FileOptions Checking = Options;
        Checking.Makes = FileOptions::Nothing;
        FileReport Unread;
        auto Again =
            InputFile::open(Source(Path, Copy), Path, Target, Unread.Problems);
        return Again ? processForTarget(*Again, Checking).Report : Unread;
      });
  if (Result.Changed && Result.Report.Problems.empty())
    warnAboutTest(*File, Result.Report);
  return Result;
}

/// Setting up a target takes as long as checking a small file, so a worker
/// keeps its targets for the next files. This bounds the memory that they take.
constexpr unsigned FilesPerWorker = 64;

FileReport failedReport(StringRef Path, std::string Message) {
  return {Path.str(), 0, {{{Path.str()}, std::move(Message)}}};
}

FileReport reportLeftOut(const InputPath &File) {
  FileReport Report = failedReport(File.Path, File.Problem);
  if (File.IsSpecial)
    std::swap(Report.Problems, Report.Notes);
  return Report;
}

std::vector<FileResult> processPaths(ArrayRef<std::string> Paths,
                                     const FileOptions &Options,
                                     WorkerLimits Limits, bool ShowProgress) {
  // A file is repaired once, under whatever names it is reached.
  std::vector<InputPath> Files =
      expandPaths(Paths, {".mir"}, Options.Makes != FileOptions::Nothing);
  std::vector<FileResult> Results(Files.size());
  std::vector<std::pair<uint64_t, size_t>> Queue; // Sizes and indices.
  for (auto [Index, File] : llvm::enumerate(Files))
    if (uint64_t Size = 0; File.Problem.empty())
      Queue.emplace_back(llvm::sys::fs::file_size(File.Path, Size) ? 0 : Size,
                         Index);
    else
      Results[Index].Report = reportLeftOut(File);

  // Largest first, so that no core is left alone with a big file at the end.
  llvm::sort(Queue, std::greater());
  Progress Meter(ShowProgress && Queue.size() > 1);
  size_t Done = 0;
  Limits.TasksPerWorker = FilesPerWorker;
  runWorkers(
      Queue.size(), Limits,
      [&](size_t Task) {
        const InputPath &File = Files[Queue[Task].second];
        FileOptions ForFile = Options;
        ForFile.SparesFailingTests = File.IsInFolder;
        return processFile(Source::read(File.Path), File.Path, ForFile);
      },
      [&](size_t Task, WorkerResult<FileResult> Ended) {
        size_t Index = Queue[Task].second;
        if (!Ended.Failure.empty())
          Ended.Value.Report =
              failedReport(Files[Index].Path, "the check " + Ended.Failure);
        Results[Index] = std::move(Ended.Value);
        Meter.show(++Done, Queue.size(), "files");
      });
  return Results;
}

} // namespace mirfix
