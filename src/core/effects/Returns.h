// What a function owes its caller, once its frame is final.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

/// Whether the function has a final frame and a caller that it returns to.
bool returnsFromFinalFrame(const MachineFunction &MF);

/// What makes the function return in no ordinary way, so that what it owes
/// cannot be told. Empty for nearly all.
StringRef exemptionFromReturns(const MachineFunction &MF);

inline bool owesCallersRegisters(const MachineFunction &MF) {
  return returnsFromFinalFrame(MF) && exemptionFromReturns(MF).empty();
}

/// The callee-saved registers in which a return or a tail call must find their
/// value from the entry. The return address is not among them.
RegisterList registersOwed(const Effects &Fx, const MachineInstr &Return);

/// Whether interprocedural allocation may have let the function off saving
/// them. A dump does not record that option.
bool maySkipSaves(const Effects &Fx);

} // namespace mirfix
