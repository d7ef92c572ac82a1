// With sub-register liveness, which parts a function's reads of a wide register
// find live. It is kept from before a pass, to tell a part that the pass has
// cut off from one that was undefined all along.
//
// Limits: it goes by the register, so one legal read of a half excuses others.

#pragma once

#include "dataflow/Declared.h"

namespace mirfix {

class WideReads {
public:
  WideReads(const Effects &Fx, const Declared &Claims) {
    // The allocator's reads have nothing to do with those before it.
    if (!Fx.units().tracksSubRegisters() ||
        llvm::any_of(Fx.events(),
                     [](const Event &E) { return E.Reg.isVirtual(); }))
      return;
    for (EventIndex Index : Fx.events().indices())
      if (const Event &E = Fx[Index];
          E.Does == Event::Read && E.Reg.isPhysical()) {
        Read.insert(E.Reg);
        if (Claims.isBroken(Index))
          Missed.insert(E.Unit);
      }
  }

  /// Whether the use's register was read, and this part of it always live.
  bool alwaysHad(const Event &Use) const {
    return Read.contains(Use.Reg) && !Missed.contains(Use.Unit);
  }

private:
  llvm::DenseSet<Register> Read;
  llvm::DenseSet<UnitIndex> Missed;
};

} // namespace mirfix
