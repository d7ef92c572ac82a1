#include "repair/Batch.h"

#include "system/Progress.h"

#include "llvm/Support/FileSystem.h"

namespace mirfix {

/// Setting up a target takes as long as checking a small file, so a worker
/// keeps its targets for the next files. This bounds the memory that they take.
constexpr unsigned FilesPerWorker = 64;

FileReport failedReport(StringRef Path, std::string Message) {
  FileReport Report;
  Report.Path = Path;
  Report.Problems.push_back({{Path.str()}, std::move(Message)});
  return Report;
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
