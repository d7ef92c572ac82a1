// Checks a function and, on request, repairs it: patch, read again, check
// again, until nothing is left to repair.

#pragma once

#include "fix/RepairOptions.h"
#include "mir/InputFile.h"
#include "mir/Verifier.h"
#include "text/Describer.h"
#include "values/Snapshot.h"

namespace mirfix {

/// A function as it was before the pass.
struct EarlierFunction {
  Snapshot Code;
  Describer Places;
};

/// The repairs of a function, before it is known whether they hold.
struct RepairAttempt {
  std::string Name;
  StringRef NameText;
  size_t FirstFinding = 0, NumFindings = 0; ///< In the report.
  bool Infers = false, Applies = false;
  std::vector<Patch> Patches; ///< Of whole lines of the file.
  std::optional<Rewrite> ToVerify;
  std::string Failure; ///< Why they do not hold.
};

/// Adds the function's findings to the report. A function that does not track
/// liveness gets live-in lists first. Returns nothing if the text was left
/// alone.
std::optional<RepairAttempt>
checkAndRepair(InputFile &File, const FunctionDocument &Document,
               LoadedFunction Loaded, const EarlierFunction *Earlier,
               const RepairOptions &Options, bool Applies, FileReport &Report);

/// Asks LLVM's verifier, and returns the patches of the attempts that hold. The
/// report tells of the others.
std::vector<Patch> settleRepairs(InputFile &File,
                                 std::vector<RepairAttempt> Attempts,
                                 FileReport &Report);

} // namespace mirfix
