// Checks or repairs one file, function by function.

#pragma once

#include "mirfix/Check.h"
#include "mirfix/mir/Targets.h"
#include "mirfix/text/Source.h"

namespace mirfix {

struct FileOptions {
  enum Product { Nothing, RepairedText, Diff };

  TargetSpec Target;
  CheckOptions Rules;
  Product Makes = Nothing;
  bool SafeOnly = false;
  bool ExpandCopies = false;
  bool LowerVirtual = false;
  bool InferLiveness = false;
  std::string Before; ///< The path of the dump from before the pass.
};

struct FileResult {
  FileReport Report;
  std::string Output;
  bool Changed = false;

  auto fields() { return std::tie(Report, Output, Changed); }
};

/// \p Text is the file \p Path, or why it could not be read.
FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options);

} // namespace mirfix
