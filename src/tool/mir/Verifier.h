// What LLVM's own verifier says of a loaded function.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

/// How often LLVM's verifier makes each complaint. Nothing if it cannot be
/// asked: its time and memory grow with blocks times virtual registers, and it
/// needs the memory operands of generic instructions.
std::optional<llvm::StringMap<unsigned>>
verifierComplaints(const llvm::MachineFunction &MF);

} // namespace mirfix
