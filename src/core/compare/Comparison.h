// A function before and after a pass. If a faulty read gets its value from the
// same defs in both, the fault is bookkeeping; if not, the pass changed the
// program. Instructions are matched by what they say, since nothing else
// survives a dump.

#pragma once

#include "compare/Snapshot.h"
#include "diagnose/Faults.h"

#include <unordered_map>

namespace mirfix {

struct Difference {
  enum { Same, Unknown, Changed } Is = Same;
  Site Read = {};
  Note Was = {}, Now = {}; ///< The producers, if it has changed.
};

class Comparison {
public:
  Comparison(const Snapshot &Before, const Snapshot &After)
      : Before(Before), After(After), Old(Before), New(After) {}

  /// Of the first of its reads that has changed, or else cannot be told.
  Difference compare(const Fault &Suspect);

  /// The same place in the earlier function, if it can be told.
  std::optional<Site> counterpart(Site Where) const;

private:
  struct Side {
    explicit Side(const Snapshot &Function);
    ArrayRef<InstrIndex> find(size_t Key) const;
    bool has(const Snapshot::Instr &Other) const;
    std::vector<Producer> producers(ArrayRef<InstrIndex> Readers,
                                    UnitIndex Unit);

    const Snapshot &Function;
    Histories History;
    std::unordered_map<size_t, SmallVector<InstrIndex, 1>> ByKey;
  };
  struct Match {
    SmallVector<InstrIndex, 1> Before, After;
  };

  Match match(InstrIndex Instr) const;
  bool isSame(const Producer &Was, const Producer &Is) const;
  bool mayBeRewritten(const Producer &Was, const Producer &Is) const;
  Difference describe(const Producer &Was, const Producer &Now) const;
  Difference compare(ArrayRef<Producer> Were, ArrayRef<Producer> Are) const;
  Difference compare(InstrIndex Reader, UnitIndex Unit);

  const Snapshot &Before, &After;
  Side Old, New;
};

} // namespace mirfix
