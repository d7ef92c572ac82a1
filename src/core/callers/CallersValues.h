// The caller's registers: at every return and tail call, the return address and
// each callee-saved register must hold what they held at the entry.
//
// Facts: which words of registers and of the frame hold the entry value of such
// a register, or the entry's stack pointer plus a constant. Any other word is
// lost, and remembers its last writer, or is unknown.
// Step: a move, a store or a load passes a fact on if it is wide enough, and a
// sum moves an address. Any other def loses the word. A block is walked once
// for each outcome of a predicate that matters, so that a conditional epilogue
// reaches only its own return. A call that does not return ends the path.
// Join: what all predecessors agree on. Lost outweighs unknown.
//
// Limits: an unknown word is never an error; Stepper.h says what makes one. A
// store hits a saved word only if it is known to start at the same address. One
// predicate is followed at a time, and only within a block. If an exit finds
// the stack pointer moved, as after an indirect call that pops its arguments,
// the function is checked again without addresses.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

struct LostForCaller {
  Register Reg;
  /// The last to write the register; none if it never gets the value at all.
  std::optional<InstrIndex> Culprit;
  SmallVector<InstrIndex, 1> Returns;
  UnitList Units;
  bool IsSaved;
  std::optional<InstrIndex> StrayStore; ///< It overwrites the saved value.
};

/// One for each culprit and register. None if the function owes nothing.
std::vector<LostForCaller> findLostCallersValues(const Effects &Fx);

} // namespace mirfix
