// Many files, each in a process of its own.

#pragma once

#include "commands/FileJob.h"
#include "system/Workers.h"

namespace mirfix {

/// A crash or a hang becomes a problem of the file's report.
FileResult processIsolated(StringRef Path, const FileOptions &Options,
                           unsigned Seconds);

/// \p Paths are files, folders or "-". The order of the reports is theirs,
/// whatever the number of jobs.
std::vector<FileReport> checkPaths(ArrayRef<std::string> Paths,
                                   const FileOptions &Options,
                                   WorkerLimits Limits, bool ShowProgress);

FileReport failedReport(StringRef Path, std::string Message);

} // namespace mirfix
