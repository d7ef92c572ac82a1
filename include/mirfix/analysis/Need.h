// Which units something still needs, stepping backward as LLVM's scavenger
// does: a write, a placeholder or a clobber removes a unit, and a read adds it.
// Kill and dead flags and live-in lists play no part. The result is the least
// fixed point of  out(B) = union of in(S) over the successors S.

#pragma once

#include "mirfix/analysis/Declared.h"

#include "llvm/ADT/SparseBitVector.h"

namespace mirfix {

using UnitSet = llvm::SparseBitVector<>;

class Need {
public:
  enum Scope { PhysicalOnly, WithVirtual };

  /// With \p Claims, a bookkeeping operand needs those of its units that are
  /// declared live and that its bundle does not write. Without, only real reads
  /// count.
  Need(const Effects &Fx, const Declared *Claims, Scope Covers);

  const UnitSet &liveIn(unsigned Block) const { return In[Block]; }
  UnitSet liveOut(unsigned Block) const;

  /// Calls \p Visit with each step of the block, last first, and with the units
  /// that are live after it. Returns those that are live before the first.
  UnitSet walk(unsigned Block,
               llvm::function_ref<void(unsigned, const UnitSet &)> Visit) const;

  /// Whether something needs the unit after \p At.
  bool isNeeded(unsigned Unit, Point At, Histories &History) const;

private:
  bool needs(unsigned Index) const;
  void stepBack(unsigned Index, UnitSet &Live) const;
  void addSuccessors(unsigned Block, unsigned Position, UnitSet &Live) const;

  const Effects &Fx;
  const Declared *Claims;
  Scope Covers;
  std::vector<UnitSet> In;
};

} // namespace mirfix
