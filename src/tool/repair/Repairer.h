// Checks a function and, on request, repairs it: patch, read again, check
// again, until nothing is left to repair.

#pragma once

#include "locate/Describer.h"
#include "mir/InputFile.h"
#include "repair/RepairOptions.h"
#include "repair/Verifier.h"
#include "values/Snapshot.h"

#include <set>

namespace mirfix {

/// A function as it was before the pass.
struct EarlierFunction {
  Snapshot Code;
  Describer Places;
};

/// Tells a finding again in a later round: what it is, and its line.
using FindingKey = std::pair<Identity, unsigned>;

struct RepairRequest {
  InputFile &File;
  const RepairOptions &Options;
  bool Applies; ///< Otherwise it only checks.
  const FunctionDocument &Document;
  const EarlierFunction *Earlier;
  bool LacksEarlier; ///< A dump from before was given, and lacks the function.
  /// The repairs not to make, and why they do not hold.
  std::map<FindingKey, std::string> Barred = {};
};

/// The repairs of a function, before it is known whether they hold.
struct RepairAttempt {
  std::string Name;
  StringRef NameText;
  std::vector<Diagnostic> Findings;
  std::vector<std::string> Unchecked;
  ReadCounts Reads;
  bool Infers = false;
  std::vector<Patch> Patches; ///< Of whole lines of the file.
  std::optional<Rewrite> ToVerify;
  std::string Failure; ///< Why they do not hold.
};

/// A function that does not track liveness gets live-in lists first.
RepairAttempt checkAndRepair(const RepairRequest &Request,
                             LoadedFunction Loaded);

/// For an attempt that has failed: the repairs that fail even alone.
std::map<FindingKey, std::string>
findFailingRepairs(const RepairRequest &Request, LoadedFunction Loaded);

/// Asks LLVM's verifier about each attempt, and sets its failure.
void verifyRepairs(Loader &Functions,
                   llvm::MutableArrayRef<RepairAttempt> Attempts);

} // namespace mirfix
