// What operands and their flags mean. Nothing else decides that: the analyses
// see only events, and rules look at an operand only to edit it.
// docs/rules.md says the same in prose.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

/// Asks about one instruction, and not about its whole bundle.
constexpr auto Alone = MachineInstr::IgnoreBundle;

/// Whether liveness ignores the instruction, and a Site does not count it.
inline bool isAnnotation(const MachineInstr &MI) {
  return MI.isDebugInstr() || MI.isCFIInstruction();
}

/// A return or a tail call.
bool leavesFunction(const MachineInstr &MI);
inline bool passesControl(const MachineInstr &MI) {
  return MI.isCall(Alone) || leavesFunction(MI);
}
bool isPredicated(const MachineInstr &MI);
inline bool hasMask(const MachineInstr &MI) {
  return llvm::any_of(MI.operands(), std::mem_fn(&MachineOperand::isRegMask));
}

/// Adds the events of an instruction as if it were in no bundle: its uses, each
/// with its kill, then its masks and defs.
void readOperands(const Effects &Fx, InstrIndex Instr,
                  SmallVectorImpl<Event> &Into);

/// Whether the instruction computes with a use, or would if it were not undef.
bool isRealRead(const MachineOperand &MO);
/// Whether a def is only bookkeeping, and leaves the bits as they were.
bool writesNothing(const MachineOperand &Def);
/// Whether a def leaves garbage: a call's link register, or an asm's clobber.
bool isScratch(const MachineOperand &Def);

/// Gives each input of a PHI, with the predecessor at whose end it is read.
void readPhiInputs(const Effects &Fx, InstrIndex Phi,
                   llvm::function_ref<void(BlockIndex, const Event &)> Take);

/// The lanes of a virtual register that the operand reads or writes.
llvm::LaneBitmask lanesOf(const Effects &Fx, const Event &E);
/// Those that all the defs of its step write.
llvm::LaneBitmask lanesWritten(const Effects &Fx, const Event &Def);

bool callsOutlinedCode(const MachineInstr &MI);

/// Whether a tail call leaves the epilogue to the code that it jumps to.
bool leavesEpilogueToCallee(const MachineInstr &Return);

} // namespace mirfix
