#include "effects/Returns.h"

#include "effects/Operands.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {

static bool isPrivateToItsCallers(const Function &F) {
  return F.hasLocalLinkage() && F.hasFnAttribute(Attribute::NoRecurse);
}

bool returnsFromFinalFrame(const MachineFunction &MF) {
  // A function that never returns may still end in a tail call.
  auto Returns = [&](const MachineInstr &MI) {
    return leavesFunction(MI) &&
           !(MF.getFunction().doesNotReturn() &&
             any_of(MI.operands(), std::mem_fn(&MachineOperand::isGlobal)));
  };
  return MF.getFrameInfo().isCalleeSavedInfoValid() &&
         any_of(MF, [&](const MachineBasicBlock &MBB) {
           return any_of(reverse(MBB.instrs()), Returns);
         });
}

StringRef exemptionFromReturns(const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  if (F.doesNotReturn())
    return "is marked noreturn";
  if (F.hasFnAttribute(Attribute::Naked))
    return "is naked";
  if (MF.callsEHReturn())
    return "calls eh_return";
  if (any_of(MF, std::mem_fn(&MachineBasicBlock::isEHFuncletEntry)))
    return "has funclets";
  return MF.getName().starts_with("OUTLINED_FUNCTION") ? "was outlined" : "";
}

RegisterList registersOwed(const Effects &Fx, const MachineInstr &Return) {
  const MachineFunction &MF = Fx.function();
  const Units &Regs = Fx.units();
  const Function &F = MF.getFunction();
  bool SkipsSaves = Fx.provenance().UsesIPRA.value_or(
                        bool(MF.getTarget().Options.EnableIPRA)) &&
                    isPrivateToItsCallers(F);
  MCRegister ReturnAddress = Regs.conventions().returnAddress(MF);
  RegisterList Owed;
  for (const MCPhysReg *Each = MF.getRegInfo().getCalleeSavedRegs();
       Each && *Each; ++Each) {
    const auto &AllSaved = MF.getFrameInfo().getCalleeSavedInfo();
    auto Saved = find_if(AllSaved, [&](const CalleeSavedInfo &Info) {
      return Regs.registerInfo().regsOverlap(Info.getReg(), *Each);
    });
    // An unsaved one may be global, or carry a result or an argument. A status
    // register may not exist on this core, as ARM's fpexc does not on Cortex-M.
    bool IsOwed =
        Saved != AllSaved.end()
            ? Regs.conventions().returnNeeds(Return, *Each, Saved->isRestored())
            : !SkipsSaves && !Regs.isReserved(*Each) &&
                  Regs.conventions().isPromised(MF, *Each) &&
                  Regs.registerInfo().isInAllocatableClass(*Each) &&
                  !Return.readsRegister(*Each, &Regs.registerInfo());
    if (IsOwed && *Each != ReturnAddress)
      Owed.push_back(*Each);
  }
  return Owed;
}

bool maySkipSaves(const Effects &Fx) {
  const MachineFunction &MF = Fx.function();
  MCRegister ReturnAddress = Fx.units().conventions().returnAddress(MF);
  // A frame record is saved all the same, with one more register to align it.
  size_t Saves = 0, Frame = 0;
  for (const CalleeSavedInfo &Info : MF.getFrameInfo().getCalleeSavedInfo()) {
    Frame |= Info.getReg() == ReturnAddress;
    Saves +=
        Info.getReg() != ReturnAddress && !Fx.units().isReserved(Info.getReg());
  }
  return Fx.provenance().isFromText() &&
         !Fx.provenance().UsesIPRA.has_value() &&
         isPrivateToItsCallers(MF.getFunction()) && Saves <= Frame;
}

} // namespace mirfix
