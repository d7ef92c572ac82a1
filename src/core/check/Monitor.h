// Follows one function through its passes, in a pipeline or in a log, and says
// which findings each pass brought.
//
// Passes renumber, re-encode, copy and bundle the code around a fault. So a
// finding is new only if none with its identity is left over from before the
// pass, and if its register now has more findings, or its first error. A
// changed value is always new: it is found only across the pass that changed
// it.

#pragma once

#include "check/Checker.h"
#include "check/Identity.h"

#include <set>

namespace mirfix {

class Monitor {
public:
  explicit Monitor(const CheckOptions &Options) : Check({Options}) {}

  /// Takes the function as a pass has left it, and gives what is new.
  PassResult passHasRun(const MachineFunction &MF,
                        const Provenance &Origin = {});

  /// Several passes will have run by the next call, and across those the value
  /// check raises false errors.
  void forgetValues() {
    Before.reset();
    Fingerprint.reset();
  }

private:
  struct Tally {
    unsigned Count = 0;
    bool HasError = false;
  };

  std::vector<Finding> keepNew(std::vector<Finding> Findings, bool HasBundles);

  Checker Check;
  std::optional<uint64_t> Fingerprint;
  std::optional<Snapshot> Before;
  std::map<Identity, unsigned> Known;
  std::map<std::string, Tally> ByRegister;
  std::set<std::string> Unchecked;
};

} // namespace mirfix
