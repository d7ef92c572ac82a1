// Many files, in processes apart from this one.

#pragma once

#include "repair/FileJob.h"
#include "system/Paths.h"
#include "system/Workers.h"

namespace mirfix {

/// \p Paths are files, folders or "-". The order of the results is theirs,
/// whatever the number of jobs. A crash or a hang becomes a problem of the
/// file's report.
std::vector<FileResult> processPaths(ArrayRef<std::string> Paths,
                                     const FileOptions &Options,
                                     WorkerLimits Limits, bool ShowProgress);

FileReport failedReport(StringRef Path, std::string Message);

/// A note for a special file, and otherwise a problem.
FileReport reportLeftOut(const InputPath &File);

} // namespace mirfix
