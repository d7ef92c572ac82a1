// Checks a function and, on request, repairs it: patch, read again, check
// again, until nothing is left to repair.

#pragma once

#include "fix/RepairOptions.h"
#include "mir/InputFile.h"
#include "text/Describer.h"
#include "values/Snapshot.h"

namespace mirfix {

/// A function as it was before the pass.
struct EarlierFunction {
  Snapshot Code;
  Describer Places;
};

/// Adds the function's findings to the report, and returns the patches of whole
/// lines that repair its document. A function that does not track liveness gets
/// live-in lists first. If the repairs do not hold, there are no patches.
std::vector<Patch>
checkAndRepair(InputFile &File, const FunctionDocument &Document,
               LoadedFunction Loaded, const EarlierFunction *Earlier,
               const RepairOptions &Options, bool Applies, FileReport &Report);

} // namespace mirfix
