#include "repair/Batch.h"

#include "system/Archive.h"
#include "system/Paths.h"
#include "system/Progress.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace mirfix {
namespace {

/// Setting up a target takes as long as checking a small file, so a worker
/// keeps its targets for the next files. This bounds the memory that they take.
constexpr unsigned FilesPerWorker = 64;

struct QueuedFile {
  uint64_t Size;
  size_t Index; ///< Of its result.
  bool IsInFolder;

  auto operator<=>(const QueuedFile &) const = default;
};

} // namespace

FileReport failedReport(StringRef Path, std::string Message) {
  FileReport Report;
  Report.Path = Path;
  Report.Problems.push_back({{Path.str(), 0, 0, 0, {}}, std::move(Message)});
  return Report;
}

std::optional<FileReport> reportIfSpecial(StringRef Path) {
  if (bool IsSpecial = false;
      llvm::sys::fs::is_other(Path, IsSpecial) || !IsSpecial)
    return std::nullopt;
  FileReport Report = failedReport(Path, "left out: it is not a regular file");
  std::swap(Report.Problems, Report.Notes);
  return Report;
}

std::vector<FileResult> processPaths(ArrayRef<std::string> Paths,
                                     const FileOptions &Options,
                                     WorkerLimits Limits, bool ShowProgress) {
  // A file is repaired once, under whatever names it is reached.
  auto KeyOf = [&](StringRef Path) {
    return Options.Makes != FileOptions::Nothing && Path != "-"
               ? resolvedPath(Path, ".")
               : llvm::sys::path::remove_leading_dotslash(Path).str();
  };
  llvm::StringSet<> Named, Seen;
  for (const std::string &Path : Paths)
    Named.insert(KeyOf(Path));

  std::vector<FileResult> Results;
  std::vector<QueuedFile> Queue;
  auto Add = [&](const std::string &Path) {
    std::string Key = KeyOf(Path);
    if (!Seen.insert(Key).second)
      return;
    FileReport &Report = Results.emplace_back().Report;
    Report.Path = Path;
    uint64_t Size = 0;
    bool IsInFolder = !Named.contains(Key);
    if (auto Special = IsInFolder ? reportIfSpecial(Path) : std::nullopt)
      Report = std::move(*Special);
    else
      Queue.push_back({llvm::sys::fs::file_size(Path, Size) ? 0 : Size,
                       Results.size() - 1, IsInFolder});
  };
  for (const std::string &Path : Paths) {
    if (Path == "-" || !llvm::sys::fs::is_directory(Path))
      Add(Path);
    else if (auto Files = filesBelow(Path, {".mir"}))
      llvm::for_each(*Files, Add);
    else
      Results.emplace_back().Report =
          failedReport(Path, toString(Files.takeError()));
  }

  // Largest first, so that no core is left alone with a big file at the end.
  llvm::sort(Queue, std::greater());
  Progress Meter(ShowProgress && Queue.size() > 1);
  size_t Done = 0;
  Limits.TasksPerWorker = FilesPerWorker;
  runWorkers(
      Queue.size(), Limits,
      [&](size_t Task) {
        FileOptions Own = Options;
        Own.SparesFailingTests = Queue[Task].IsInFolder;
        StringRef Path = Results[Queue[Task].Index].Report.Path;
        return packed(processFile(Source::read(Path), Path, Own));
      },
      [&](size_t Task, const WorkerResult &Ended) {
        FileResult &Result = Results[Queue[Task].Index];
        if (Ended.Failure.empty())
          Result = unpacked<FileResult>(Ended.Value);
        else
          Result.Report =
              failedReport(Result.Report.Path, "the check " + Ended.Failure);
        Meter.show(++Done, Queue.size(), "files");
      });
  return Results;
}

} // namespace mirfix
