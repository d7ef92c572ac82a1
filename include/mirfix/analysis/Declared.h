// What live-in lists and flags claim, stepping forward. A kill, a dead def or a
// clobber ends a unit's life, and any other def starts it.
//
// A use is *undeclared* if its unit is not live, starting from its block's
// list: that is what LLVM's verifier sees. It is *broken* if on some path from
// the entry the unit's life ends or a block does not list it. That is the
// greatest fixed point of  in(B) = listed(B) & out(P) for each predecessor P.

#pragma once

#include "mirfix/analysis/Histories.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

using BlockUnitSet = llvm::DenseSet<std::pair<unsigned, unsigned>>;

/// Whether the event ends its unit's life.
inline bool endsLife(const Event &E) {
  return E.Does == Event::Kill || E.Does == Event::Clobber || E.Dead;
}

/// Whether the event starts a life that owes nothing to what came before.
inline bool startsLife(const Event &E) {
  return !E.Dead && (E.Does == Event::Write || E.Does == Event::Placeholder);
}

class Declared {
public:
  explicit Declared(const Effects &Fx);

  /// By event.
  const BitVector &broken() const { return Broken; }
  bool isUndeclared(unsigned Use) const { return Undeclared.test(Use); }

  /// Whether the block lists the unit and every path provides it. A virtual
  /// register must be needed there.
  bool arrives(unsigned Block, unsigned Unit) const {
    return Fx.units().isVirtual(Unit) ? !BrokenEntries.contains({Block, Unit})
                                      : Arriving[Block].test(Unit);
  }

  /// LLVM's verifier follows registers, not units, so it lets some operands
  /// pass of which no unit is live.
  bool verifierAccepts(unsigned Use) const;

private:
  void step(unsigned Index, BitVector &Intact, BitVector &Live);
  void solve();

  const Effects &Fx;
  std::vector<BitVector> Arriving;
  BitVector Broken;
  BitVector Undeclared;
  BlockUnitSet BrokenEntries;
};

/// The same for virtual registers, which no block lists: adds their broken
/// uses, and the blocks that need one that has a def and do not get it.
void findBrokenVirtualUses(const Effects &Fx, BitVector &Broken,
                           BlockUnitSet &BrokenEntries);

/// Whether on some one path all the physical units of \p Wanted are broken.
/// The search ends at uses for which that is \p Known.
bool noneArrivesOnSomePath(const Effects &Fx, Histories &History, Point At,
                           ArrayRef<unsigned> Wanted, const BitVector &Known);

} // namespace mirfix
