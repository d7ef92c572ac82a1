// LLVM's verifier follows registers, not units, so it lets some physical
// operands pass of which no unit is live.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

class VerifierView {
public:
  explicit VerifierView(const Effects &Fx) : Fx(Fx) {}

  /// Asked in the order of a block's uses, it goes through the block once for
  /// each register.
  bool accepts(const Event &Use);

private:
  bool holdsLive(InstrIndex Head, Register Reg);
  std::optional<bool> leavesLive(InstrIndex Head, Register Reg) const;

  const Effects &Fx;
  llvm::DenseMap<std::pair<InstrIndex, Register>, bool> LiveBefore, Accepted;
};

} // namespace mirfix
