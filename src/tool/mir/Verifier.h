// What LLVM's own verifier says of repaired functions.

#pragma once

#include "mir/Loader.h"

namespace mirfix {

/// The verifier's time and memory grow with blocks times virtual registers, and
/// it needs the memory operands of generic instructions.
bool canVerify(const llvm::MachineFunction &MF);

/// Two forms of a function's document.
struct Rewrite {
  std::string Before, After;
};

/// For each rewrite, a complaint that the verifier makes more often after it.
/// Empty if there is none, or if the verifier crashes.
std::vector<std::string> newComplaints(Loader &Functions,
                                       ArrayRef<const Rewrite *> Rewrites);

} // namespace mirfix
