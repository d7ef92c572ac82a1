// Follows one function through its passes, in a pipeline or in a log, and says
// which findings each pass brought.
//
// Passes renumber, re-encode, copy and bundle the code around a fault. So a
// finding is new only if
//  - none with its identity is left over from before the pass, and its register
//    now has more findings, or its first error;
//  - or its reads were there before the pass, and none has ever suffered;
//  - or it is a changed value, which is found only across the guilty pass.

#pragma once

#include "check/Checker.h"
#include "check/Identity.h"

#include <set>

namespace mirfix {

class Watcher {
public:
  explicit Watcher(const CheckOptions &Options) : Check({Options}) {}

  /// Takes the function as a pass has left it, and gives what is new.
  PassResult passHasRun(const MachineFunction &MF,
                        const Provenance &Origin = {});

  /// Whether the last call found the function changed.
  bool sawChange() const { return SawChange; }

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

  std::vector<Finding> keepNew(const Effects &Fx, ArrayRef<Finding> Findings);
  bool hurtsOtherReads(const Effects &Fx, const Finding &Found) const;
  void noteReads(const Effects &Fx, ArrayRef<Finding> Findings);

  Checker Check;
  bool SawChange = false;
  std::optional<uint64_t> Fingerprint;
  std::optional<values::Program> Before;
  std::map<Identity, unsigned> Known;
  std::map<std::string, Tally> ByRegister;
  /// Instructions by their shape: all that have suffered, and, while there are
  /// findings, all that the function has.
  llvm::DenseSet<uint64_t> Suffered, Present;
  std::set<std::string> Unchecked;
};

} // namespace mirfix
