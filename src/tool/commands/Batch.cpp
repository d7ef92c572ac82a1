#include "commands/Batch.h"

#include "system/Archive.h"
#include "system/Paths.h"
#include "system/Progress.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace mirfix {

FileReport failedReport(StringRef Path, std::string Message) {
  FileReport Report;
  Report.Path = Path;
  Report.Problems.push_back({{Path.str(), 0, 0, 0, {}}, std::move(Message)});
  return Report;
}

static std::string work(StringRef Path, const FileOptions &Options) {
  return packed(processFile(Source::read(Path), Path, Options));
}

static FileResult resultOf(StringRef Path, const WorkerResult &Ended) {
  if (Ended.Failure.empty())
    return unpacked<FileResult>(Ended.Value);
  return {failedReport(Path, "the check " + Ended.Failure), {}, false};
}

FileResult processIsolated(StringRef Path, const FileOptions &Options,
                           unsigned Seconds) {
  return resultOf(Path,
                  runWorker([&] { return work(Path, Options); }, Seconds));
}

std::vector<FileReport> checkPaths(ArrayRef<std::string> Paths,
                                   const FileOptions &Options,
                                   WorkerLimits Limits, bool ShowProgress) {
  std::vector<FileReport> Reports;
  std::vector<std::pair<uint64_t, size_t>> Queue; // A size, and a report.
  llvm::StringSet<> Seen;
  auto Add = [&](const std::string &Path) {
    if (!Seen.insert(llvm::sys::path::remove_leading_dotslash(Path)).second)
      return;
    uint64_t Size = 0;
    Queue.emplace_back(llvm::sys::fs::file_size(Path, Size) ? 0 : Size,
                       Reports.size());
    Reports.emplace_back().Path = Path;
  };
  for (const std::string &Path : Paths) {
    if (Path == "-" || !llvm::sys::fs::is_directory(Path))
      Add(Path);
    else if (auto Files = filesBelow(Path, {".mir"}))
      llvm::for_each(*Files, Add);
    else
      Reports.push_back(failedReport(Path, toString(Files.takeError())));
  }

  // Largest first, so that no core is left alone with a big file at the end.
  llvm::sort(Queue, std::greater());
  Progress Meter(ShowProgress && Queue.size() > 1);
  size_t Done = 0;
  runWorkers(
      Queue.size(), Limits,
      [&](size_t Index) {
        return work(Reports[Queue[Index].second].Path, Options);
      },
      [&](size_t Index, const WorkerResult &Ended) {
        FileReport &Report = Reports[Queue[Index].second];
        Report = resultOf(Report.Path, Ended).Report;
        Meter.show(++Done, Queue.size(), "files");
      });
  return Reports;
}

} // namespace mirfix
