#include "effects/VerifierView.h"

using namespace llvm;

namespace mirfix {

/// Nothing if the step leaves the register as it was.
std::optional<bool> VerifierView::leavesLive(InstrIndex Head,
                                             Register Reg) const {
  const TargetRegisterInfo &TRI = Fx.units().registerInfo();
  bool Ends = false;
  for (InstrIndex Member : Fx.step(Head)) {
    for (const MachineOperand &MO : Fx.instr(Member).operands()) {
      Ends |= MO.isRegMask() && MO.clobbersPhysReg(Reg);
      if (!MO.isReg() || !MO.getReg().isPhysical() ||
          !TRI.isSubRegisterEq(MO.getReg(), Reg))
        continue;
      if (MO.isDef() && !MO.isDead())
        return true;
      Ends |= MO.isDead() || (MO.isKill() && MO.readsReg());
    }
  }
  return Ends ? std::optional(false) : std::nullopt;
}

bool VerifierView::holdsLive(InstrIndex Head, Register Reg) {
  BlockIndex Block = Fx.facts(Head).Block;
  auto IsListed = [&](const auto &LiveIn) {
    return Fx.units().registerInfo().isSubRegisterEq(LiveIn.PhysReg, Reg);
  };
  std::optional<bool> Live;
  for (InstrIndex Here = Head; !Live;) {
    if (auto Known = LiveBefore.find({Here, Reg}); Known != LiveBefore.end()) {
      Live = Known->second;
    } else if (Here == Fx.block(Block).Instrs.Begin) {
      Live = any_of(Fx.basicBlock(Block).liveins_dbg(), IsListed);
    } else {
      Here = Fx.headOf(Here - 1);
      Live = leavesLive(Here, Reg);
    }
  }
  return LiveBefore[{Head, Reg}] = *Live;
}

bool VerifierView::accepts(const Event &Use) {
  assert(Use.isUse() && Use.Reg.isPhysical());
  const TargetRegisterInfo &TRI = Fx.units().registerInfo();
  auto IsSuperUse = [&](const MachineOperand &MO) {
    return MO.isImplicit() && MO.getReg().isPhysical() &&
           TRI.isSubRegister(MO.getReg(), Use.Reg);
  };
  auto [Known, IsNew] = Accepted.try_emplace({Use.Instr, Use.Reg});
  if (IsNew)
    Known->second =
        any_of(Fx.instr(Use).all_uses(), IsSuperUse) ||
        any_of(TRI.subregs_inclusive(Use.Reg), [&](MCRegister Part) {
          return holdsLive(Fx.headOf(Use.Instr), Part);
        });
  return Known->second;
}

} // namespace mirfix
