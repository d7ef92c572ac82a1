// What a function owes its caller, once its frame is final.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

/// Whether the function has a final frame and a caller that it returns to in
/// the ordinary way.
bool owesCallersRegisters(const MachineFunction &MF);

/// The callee-saved registers in which a return or a tail call must find their
/// value from the entry. The return address is not among them.
RegisterList registersOwed(const Effects &Fx, const MachineInstr &Return);

bool callsOutlinedCode(const MachineInstr &MI);

/// Whether a tail call leaves the epilogue to the code that it jumps to.
bool leavesEpilogueToCallee(const MachineInstr &Return);

/// Whether interprocedural allocation may have let the function off saving
/// them. A dump does not record that option.
bool maySkipSaves(const Effects &Fx);

} // namespace mirfix
