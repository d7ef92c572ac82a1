// What an instruction says apart from its registers, for telling it again after
// a pass.

#pragma once

#include "effects/Effects.h"
#include "support/Hash.h"

namespace mirfix {

/// A hash of the opcode, the constants and the reserved registers. It leaves
/// out what passes renumber, such as blocks.
uint64_t shapeOf(const Effects &Fx, const MachineInstr &MI);

} // namespace mirfix
