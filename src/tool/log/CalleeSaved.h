// What a log lets one know about callee-saved registers. It prints neither the
// reserved registers, nor the calling convention, nor the saved ones.
//
// A register may be a frame pointer, a base pointer or fixed by the user unless
// something shows otherwise. The frame counts as final only if the prologue is
// there and saves every other one that the function writes: where it does not,
// the function has a convention of its own, or never returns.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

namespace mirfix {

struct CalleeSavedFacts {
  std::vector<unsigned> Untracked;
  /// Only if the frame is known to be final.
  std::optional<std::vector<llvm::CalleeSavedInfo>> Saved;
};

/// \p Unreserved are the registers whose liveness the verifier complained of.
CalleeSavedFacts inferCalleeSaved(const llvm::MachineFunction &MF,
                                  bool HasPrologue,
                                  ArrayRef<llvm::Register> Unreserved);

} // namespace mirfix
