// What an instruction says apart from its registers, for telling it again after
// a pass.

#pragma once

#include "effects/Effects.h"
#include "support/Hash.h"

namespace mirfix {

/// Whether the operand is a predicate or an optional def. Passes add and change
/// those, and the instruction stays the same one.
bool isOptional(const MachineOperand &MO);

/// Of an operand that is no register. Zero for what passes renumber.
uint64_t hashOfConstant(const MachineOperand &MO);

/// A hash of the opcode, the constants and the reserved registers. It leaves
/// out what passes renumber, such as blocks.
uint64_t shapeOf(const Effects &Fx, const MachineInstr &MI);

/// Whether the constant pool has been laid out in the code, which gives its
/// entries other numbers.
bool hasConstantIslands(const Effects &Fx);

} // namespace mirfix
