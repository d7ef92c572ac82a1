// Checks or repairs one file, function by function.

#pragma once

#include "repair/Options.h"
#include "report/Report.h"
#include "source/Source.h"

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

} // namespace mirfix
