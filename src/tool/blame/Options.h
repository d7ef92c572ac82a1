// What `blame` is asked for.

#pragma once

#include "llc/Targets.h"
#include "mirfix/Check.h"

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
  /// If there are any, only these functions are watched.
  std::vector<std::string> Suspects = {};
};

} // namespace mirfix
