// A function before and after a pass. If a faulty read gets its value from the
// same defs in both, the fault is bookkeeping; if not, the pass changed the
// program. Instructions are matched by what they say, since nothing else
// survives a dump.

#pragma once

#include "mirfix/analysis/Liveness.h"

#include "llvm/ADT/StringMap.h"

#include <array>

namespace mirfix {

/// The instructions of a function, by ever looser descriptions.
class InstrIndex {
public:
  enum Likeness { Exact, SameOperands, SameRegisters, NumLikenesses };

  explicit InstrIndex(Liveness &Facts);

  const std::string &key(unsigned Instr, Likeness How) const {
    return Keys[Instr][How];
  }
  ArrayRef<unsigned> find(StringRef Key, Likeness How) const;

  Liveness &Facts;
  const Effects &Fx;

private:
  std::vector<std::array<std::string, NumLikenesses>> Keys;
  std::array<llvm::StringMap<SmallVector<unsigned, 1>>, NumLikenesses> ByKey;
};

class Comparison {
public:
  Comparison(Liveness &Before, Liveness &After)
      : Before(Before), After(After) {}

  /// Makes an error a changed-producer, or notes why it is none.
  void judge(Finding &Found);

  /// The same place in the earlier function, if it can be told.
  std::optional<Site> counterpart(Site Where) const;

private:
  struct Match {
    SmallVector<unsigned, 1> Before, After; ///< Instructions.
  };
  struct Difference {
    enum { None, Unknown, Changed } Is = None;
    std::optional<Producer> Was, Now;
  };

  Match match(unsigned Instr) const;
  std::optional<unsigned> earlierUnit(unsigned Unit) const;
  bool isSame(const Producer &Old, const Producer &New) const;
  bool existsIn(const InstrIndex &There, const InstrIndex &Here,
                const Producer &Source) const;
  bool mayBeRewritten(const Producer &Old, const Producer &New) const;
  Difference compare(ArrayRef<Producer> Old, ArrayRef<Producer> New) const;
  Difference compare(Site Read, unsigned Unit);
  void markChanged(Finding &Found, Site Read, const Difference &Change) const;

  InstrIndex Before, After;
};

} // namespace mirfix
