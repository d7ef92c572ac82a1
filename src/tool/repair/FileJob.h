// Checks or repairs one file, function by function.

#pragma once

#include "llc/Targets.h"
#include "repair/RepairOptions.h"
#include "source/Source.h"

namespace mirfix {

struct FileOptions : RepairOptions {
  enum Product { Nothing, RepairedText, ChangedText, Diff };

  TargetSpec Target;

  Product Makes = Nothing;

  bool InferLiveness = false;
  bool VerifiesOutput = false; ///< Read the result as llc does.
  bool SparesFailingTests =
      false;          ///< From a repair, since they need their fault.
  std::string Before; ///< The path of the dump from before the pass.
};

struct FileResult {
  FileReport Report;
  std::string
      Output; ///< The text. Only RepairedText gives one that is unchanged.
  std::string Diff;
  bool Changed = false;

  auto fields() { return std::tie(Report, Output, Diff, Changed); }
};

/// \p Text is the file \p Path, or why it could not be read.
FileResult processFile(Expected<Source> Text, StringRef Path,
                       const FileOptions &Options);

} // namespace mirfix
