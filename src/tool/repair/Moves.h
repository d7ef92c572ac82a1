#pragma once

#include "rules/PhysicalCopy.h"
#include "support/LLVM.h"

namespace mirfix {

/// The target's instructions for a copy, as MIR. None if it has none.
std::vector<std::string> expandCopy(MachineFunction &MF,
                                    const PhysicalCopy &Copy);

} // namespace mirfix
