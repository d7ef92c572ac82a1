// Everything that mirfix knows of particular targets.

#pragma once

#include "mirfix/support/LLVM.h"

#include "llvm/MC/MCRegister.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class MachineOperand;
} // namespace llvm

namespace mirfix {

/// Whether the members of a bundle read before any of them writes, as in a
/// Hexagon packet. Otherwise they run in order, as in an IT block.
bool hasParallelBundles(const llvm::MachineFunction &MF);

/// Whether a return needs the caller's value of a register that was saved.
bool returnNeeds(const llvm::MachineInstr &Return, llvm::MCRegister Saved,
                 bool IsRestored);

/// Whether a tied use may be defined only in part, by its target's design.
bool readsOnlyToMerge(const llvm::MachineOperand &Tied);

/// Whether an instruction belongs to an IT block that is no longer a bundle.
bool continuesGroup(const llvm::MachineInstr &MI);

/// The register that a `returned` argument arrives in, if a this-return mask
/// can preserve it.
llvm::MCRegister thisReturnRegister(const llvm::MachineFunction &MF);
bool hasThisReturnMask(const llvm::MachineInstr &Call);

/// A register that counts as reserved unless the allocator has used it.
llvm::MCRegister perhapsReserved(const llvm::MachineFunction &MF);

/// Whether features that a log does not record may turn on sub-register
/// liveness.
bool mayTrackSubRegisters(const llvm::MachineFunction &MF);

} // namespace mirfix
