#include "effects/ConditionNumbering.h"

#include "effects/Operands.h"

#include "llvm/CodeGen/MachineInstrBundle.h"

using namespace llvm;

namespace mirfix {

/// Older ones are forgotten, which keeps a long block linear.
constexpr size_t MaxOpenTests = 8;

Condition ConditionNumbering::conditionOf(const MachineInstr &MI) {
  if (!isPredicated(MI))
    return {};
  std::optional<Predicate> Pred = Target.predicateOf(MI);
  if (!Pred)
    return {Count++, false};
  Test Wanted{Pred->Tested->getReg(), Pred->Code / 2,
              Target.hasParallelBundles() && Pred->Tested->isInternalRead(),
              Count};
  for (const Test &Each : Open)
    if (Each.Reg == Wanted.Reg && Each.Code == Wanted.Code &&
        Each.OfNewValue == Wanted.OfNewValue)
      return {Each.Number, Pred->Code % 2 != 0};
  if (Open.size() == MaxOpenTests)
    Open.erase(Open.begin());
  Open.push_back(Wanted);
  return {Count++, Pred->Code % 2 != 0};
}

void ConditionNumbering::endPacket(const MachineInstr &Last) {
  const TargetRegisterInfo &TRI =
      *Last.getMF()->getSubtarget().getRegisterInfo();
  erase_if(Open, [&](const Test &Each) {
    return any_of(const_mi_bundle_ops(Last), [&](const MachineOperand &MO) {
      return MO.isRegMask() ||
             (MO.isReg() && MO.isDef() && MO.getReg() && !Each.OfNewValue &&
              TRI.regsOverlap(MO.getReg(), Each.Reg));
    });
  });
  for (Test &Each : Open)
    Each.OfNewValue = false;
}

Condition ConditionNumbering::next(const MachineInstr &MI) {
  Condition Result = conditionOf(MI);
  if (Open.empty() || MI.isBundle())
    return Result;
  const TargetRegisterInfo *TRI = MI.getMF()->getSubtarget().getRegisterInfo();
  // A packet's writes take effect at its end.
  if (!Target.hasParallelBundles() || !MI.isBundled())
    erase_if(Open, [&](const Test &Each) {
      return !leavesFunction(MI) && MI.modifiesRegister(Each.Reg, TRI);
    });
  else if (!MI.isBundledWithSucc())
    endPacket(MI);
  return Result;
}

} // namespace mirfix
