// Checks each function of a file and, on request, repairs it: patch, read
// again, check again, until nothing is left to repair.

#pragma once

#include "mir/InputFile.h"
#include "mirfix/Check.h"
#include "source/Patch.h"

namespace mirfix {

struct FileOptions {
  enum Product { Nothing, RepairedText, ChangedText, Diff };

  CheckOptions Rules;
  TargetSpec Target;
  std::string Before; ///< The path of the dump from before the pass.
  Product Makes = Nothing;

  bool SafeOnly = false;
  bool AssumeStale = false;
  bool ExpandCopies = false;
  bool LowerVirtual = false;
  bool InferLiveness = false;
  bool VerifiesOutput = false;     ///< Read the result as llc does.
  bool SparesFailingTests = false; ///< They need their fault.

  bool repairs() const { return Makes != Nothing; }
};

struct FileRepairs {
  std::vector<Patch> Patches; ///< Of whole lines.
  bool IsTooLargeForLlc = false;
};

/// \p BeforeFile is the dump from before the pass, or null. A function that
/// does not track liveness gets live-in lists first.
FileRepairs repairFunctions(InputFile &File, InputFile *BeforeFile,
                            const FileOptions &Options, FileReport &Report);

} // namespace mirfix
