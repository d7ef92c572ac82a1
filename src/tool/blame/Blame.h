// The first pass after which each finding is there.

#pragma once

#include "llc/Targets.h"
#include "mirfix/Check.h"
#include "report/Report.h"

namespace mirfix {

struct BlameOptions {
  TargetSpec Target;
  CheckOptions Rules;
  char OptLevel = '2';
  std::vector<std::string> LLVMOptions; ///< For the commands that reproduce it.
  std::string DumpFolder;
  bool ShowProgress = false;
  unsigned Seconds = 0;
  /// For the outputs of a compiler. Its owner outlives the workers.
  std::string ScratchFolder = {};
};

/// \p Path holds IR, bitcode or a -print-after-all log.
FileReport blame(StringRef Path, const BlameOptions &Options);

} // namespace mirfix
