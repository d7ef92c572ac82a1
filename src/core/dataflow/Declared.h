// What live-in lists and flags claim, stepping forward.
//
// Facts: two sets of units. *Live* starts as the block's list, which is all
// that LLVM's verifier believes. *Intact* starts as the listed units that every
// path from the entry provides.
//
// Step: a kill, a dead def or a clobber takes a unit out of both. A write or a
// placeholder puts it into both, and a pass-through only into Live. A use is
// *broken* if its unit is not intact, and *undeclared* if it is not live.
//
// Join: in(B) = listed(B) & out(P) for each predecessor P, at the greatest
// fixed point. What the caller or the unwinder supplies needs no predecessor.
//
// Limits: it believes the flags, so it finds that a use is broken and not why.
// Virtual registers have no lists; see DeclaredVirtual.cpp.

#pragma once

#include "dataflow/Histories.h"
#include "effects/Effects.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

using BlockUnit = std::pair<BlockIndex, UnitIndex>;
using BlockUnitSet = llvm::DenseSet<BlockUnit>;

class Declared {
public:
  explicit Declared(const Effects &Fx);

  const EventSet &broken() const { return Broken; }
  bool isBroken(EventIndex Use) const { return Broken.contains(Use); }
  bool isUndeclared(EventIndex Use) const { return Undeclared.contains(Use); }

  /// Whether the block lists the unit and every path provides it. A virtual
  /// register must be needed there, and no shortcut may pass the block.
  bool arrives(BlockIndex Block, UnitIndex Unit) const {
    return G.isVirtual(Unit) ? !BrokenEntries.contains({Block, Unit})
                             : Arriving[Block].contains(Unit);
  }

private:
  void step(EventIndex Index, UnitSet &Intact, UnitSet &Live);
  void solve();

  const EventGraph &G;
  IndexedVector<BlockIndex, UnitSet> Arriving;
  EventSet Broken, Undeclared;
  BlockUnitSet BrokenEntries;
};

/// Adds the broken uses of virtual registers, and the blocks that need one that
/// has a def and do not get it.
void findBrokenVirtualUses(const Effects &Fx, EventSet &Broken,
                           BlockUnitSet &BrokenEntries);

/// Whether on some one path all the physical units of \p Wanted are broken.
/// The search ends at uses for which that is \p Known.
bool noneArrivesOnSomePath(Histories &History, Point At, const UnitList &Wanted,
                           const EventSet &Known);

} // namespace mirfix
