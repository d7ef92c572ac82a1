// Questions that only LLVM itself can answer about a loaded function.

#pragma once

#include "mirfix/mir/Loader.h"
#include "mirfix/model/PhysicalCopy.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

/// How often LLVM's verifier makes each complaint. Nothing if it cannot be
/// asked: its time and memory grow with blocks times virtual registers, and it
/// needs the memory operands of generic instructions.
std::optional<llvm::StringMap<unsigned>>
verifierComplaints(const llvm::MachineFunction &MF);

/// The target's instructions for a copy, as MIR. None if it has none.
std::vector<std::string> expandCopy(llvm::MachineFunction &MF,
                                    const PhysicalCopy &Copy);

} // namespace mirfix
