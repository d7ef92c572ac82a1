// Checks or repairs files, function by function.

#pragma once

#include "repair/Options.h"
#include "report/Report.h"
#include "system/Paths.h"
#include "system/Workers.h"

namespace mirfix {

struct FileResult {
  FileReport Report;
  std::string Output; ///< If changed, or if RepairedText is asked for.
  std::string Diff;
  bool Changed = false;

  auto fields() { return std::tie(Report, Output, Diff, Changed); }
};

/// \p Text is the file \p Path, or why it could not be read.
FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options);

/// Works in processes apart from this one. \p Paths are files, folders or "-".
/// The order of the results is theirs, whatever the number of jobs. A crash or
/// a hang becomes a problem of the file's report.
std::vector<FileResult> processPaths(ArrayRef<std::string> Paths,
                                     const FileOptions &Options,
                                     WorkerLimits Limits, bool ShowProgress);

FileReport failedReport(StringRef Path, std::string Message);

/// A note for a special file, and otherwise a problem.
FileReport reportLeftOut(const InputPath &File);

} // namespace mirfix
