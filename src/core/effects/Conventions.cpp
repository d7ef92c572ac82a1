#include "effects/Conventions.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

#include <map>

using namespace llvm;

namespace mirfix {

const Conventions &Conventions::of(const MachineFunction &MF) {
  static const Conventions Defaults;
  const Triple &Target = MF.getTarget().getTargetTriple();
  if (Target.isARM() || Target.isThumb())
    return armConventions();
  if (Target.getArch() == Triple::hexagon)
    return hexagonConventions();
  if (Target.isAArch64())
    return aarch64Conventions();
  if (Target.isRISCV())
    return riscvConventions();
  if (Target.isX86())
    return x86Conventions();
  if (Target.isMIPS())
    return mipsConventions();
  if (Target.isPPC())
    return powerPCConventions();
  if (Target.getArch() == Triple::r600)
    return r600Conventions();
  if (Target.isWasm())
    return webAssemblyConventions();
  return Target.getArchName() == "bfin" ? blackfinConventions() : Defaults;
}

bool Conventions::mayMoveStack(const MachineInstr &Call) const {
  // An indirect call is taken to be of the caller's own convention.
  const Function *Callee = calledFunction(Call);
  CallingConv::ID Used =
      (Callee ? *Callee : Call.getMF()->getFunction()).getCallingConv();
  return Used == CallingConv::Tail || Used == CallingConv::SwiftTail ||
         (Used == CallingConv::Fast &&
          Call.getMF()->getTarget().Options.GuaranteedTailCallOpt);
}

MCRegister registerNamed(const MachineFunction &MF, StringRef Name) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  thread_local std::map<const void *, StringMap<MCRegister>> ByTarget;
  auto [Known, IsNew] = ByTarget[TRI.getName(0)].try_emplace(Name);
  for (unsigned Reg = 1; IsNew && Reg != TRI.getNumRegs(); ++Reg)
    if (TRI.getName(Reg) == Name)
      Known->second = Reg;
  return Known->second;
}

StringRef registerName(const MachineFunction &MF, MCRegister Reg) {
  return MF.getSubtarget().getRegisterInfo()->getName(Reg);
}

StringRef opcodeName(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

const Function *calledFunction(const MachineInstr &Call) {
  for (const MachineOperand &MO : Call.explicit_operands())
    if (MO.isGlobal())
      return dyn_cast<Function>(MO.getGlobal());
  return nullptr;
}

bool hasThisReturnMask(const MachineInstr &Call) {
  const auto &TRI = *Call.getMF()->getSubtarget().getRegisterInfo();
  for (const MachineOperand &MO : Call.operands())
    if (MO.isRegMask())
      for (auto [Mask, Name] : zip(TRI.getRegMasks(), TRI.getRegMaskNames()))
        if (Mask == MO.getRegMask())
          return StringRef(Name).contains("ThisReturn");
  return false;
}

} // namespace mirfix
