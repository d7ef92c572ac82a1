// Which units something still needs, stepping backward as LLVM's scavenger
// does.
//
// Facts: a set of units. Step: a write, a placeholder or a clobber removes a
// unit, and a use adds it. Join: out(B) = union of in(S) over the successors S,
// at the least fixed point. What a landing pad needs joins at the side exit.
//
// Limits: kill and dead flags and live-in lists play no part, and a predicated
// def counts as a full one.

#pragma once

#include "dataflow/Declared.h"

#include "llvm/ADT/SparseBitVector.h"

namespace mirfix {

/// Sparse, because there may be many virtual registers.
class LiveUnits {
public:
  bool contains(UnitIndex Unit) const { return Bits.test(Unit.number()); }
  void insert(UnitIndex Unit) { Bits.set(Unit.number()); }
  void erase(UnitIndex Unit) { Bits.reset(Unit.number()); }
  /// Returns whether it grew.
  bool insert(const LiveUnits &Others) { return Bits |= Others.Bits; }

  UnitList list() const {
    UnitList Result;
    for (unsigned Unit : Bits)
      Result.emplace_back(Unit);
    return Result;
  }

private:
  llvm::SparseBitVector<> Bits;
};

class Liveness {
public:
  enum Scope { PhysicalOnly, WithVirtual };

  /// With \p Claims, a bookkeeping operand needs those of its units that are
  /// declared live and that its bundle does not write. Without, only real reads
  /// count.
  Liveness(const EventGraph &G, const Declared *Claims, Scope Covers);

  const LiveUnits &liveIn(BlockIndex Block) const { return In[Block]; }
  LiveUnits liveOut(BlockIndex Block) const;

  /// Calls \p Visit with each step of the block, last first, and with the units
  /// that are live after it. Returns those that are live before the first.
  LiveUnits
  walk(BlockIndex Block,
       llvm::function_ref<void(InstrIndex, const LiveUnits &)> Visit) const;

  /// Whether something needs the unit after \p At.
  bool isNeeded(UnitIndex Unit, Point At, Histories &History) const;

private:
  bool needs(EventIndex Index) const;
  void stepBack(EventIndex Index, LiveUnits &Live) const;
  void addSuccessors(Point Exit, LiveUnits &Live) const;
  EventIndex firstPhiInput(BlockIndex Block) const;

  const EventGraph &G;
  const Declared *Claims;
  Scope Covers;
  IndexedVector<BlockIndex, LiveUnits> In;
};

} // namespace mirfix
