// Checks a function and, on request, repairs it: patch, read again, check
// again, until nothing is left to repair.

#pragma once

#include "mirfix/mir/InputFile.h"
#include "mirfix/text/Describer.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

struct RepairOptions {
  bool Apply = false;
  bool SafeOnly = false;
};

/// The rules, as the caller wants them run.
struct Inspector {
  llvm::function_ref<std::vector<Finding>(LoadedFunction &)> Inspect;
  /// Places notes in the dump from before the pass, if there is one.
  llvm::function_ref<const Describer *()> Earlier;
};

/// Adds the function's findings to the report, and returns the patches of whole
/// lines that repair its document. A function that does not track liveness gets
/// live-in lists first. If the repairs do not hold, there are no patches.
std::vector<Patch> checkAndRepair(InputFile &File,
                                  const FunctionDocument &Document,
                                  LoadedFunction Loaded, Inspector Rules,
                                  RepairOptions Options, FileReport &Report);

} // namespace mirfix
