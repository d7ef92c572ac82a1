// Targets keep their register enumerations private, so registers go by name.

#include "mirfix/analysis/Conventions.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

const Triple &tripleOf(const MachineFunction &MF) {
  return MF.getTarget().getTargetTriple();
}

bool isARM(const MachineFunction &MF) {
  return tripleOf(MF).isARM() || tripleOf(MF).isThumb();
}

const TargetRegisterInfo &registersOf(const MachineFunction &MF) {
  return *MF.getSubtarget().getRegisterInfo();
}

MCRegister registerNamed(const MachineFunction &MF, StringRef Name) {
  const TargetRegisterInfo &TRI = registersOf(MF);
  for (unsigned Reg = 1; Reg != TRI.getNumRegs(); ++Reg)
    if (TRI.getName(Reg) == Name)
      return Reg;
  return {};
}

bool reads(const MachineInstr &MI, StringRef Name) {
  return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
    return MO.getReg().isPhysical() &&
           registersOf(*MI.getMF()).getName(MO.getReg()) == Name;
  });
}

} // namespace

bool hasParallelBundles(const MachineFunction &MF) {
  return tripleOf(MF).getArch() == Triple::hexagon ||
         tripleOf(MF).getArch() == Triple::r600 ||
         tripleOf(MF).getArchName() == "bfin";
}

bool returnNeeds(const MachineInstr &Return, MCRegister Saved,
                 bool IsRestored) {
  const MachineFunction &MF = *Return.getMF();
  const TargetRegisterInfo &TRI = registersOf(MF);
  // "Restored" is one bit per function, but on ARM each return decides: one
  // that pops pc does not need lr, and the others read it without an operand.
  if (isARM(MF) && Saved == TRI.getRARegister())
    return !Return.definesRegister(TRI.getProgramCounter(), nullptr);
  // With return address signing, r12 is saved like them but holds the
  // signature.
  if (isARM(MF) && TRI.getName(Saved) == StringRef("R12"))
    return MF.getFunction().hasFnAttribute("interrupt");
  return IsRestored;
}

bool readsOnlyToMerge(const MachineOperand &Tied) {
  // Mips writes the high half of a pair by way of the whole.
  const MachineFunction &MF = *Tied.getParent()->getMF();
  return tripleOf(MF).isMIPS() && MF.getSubtarget()
                                      .getInstrInfo()
                                      ->getName(Tied.getParent()->getOpcode())
                                      .starts_with("MTHC1");
}

bool continuesGroup(const MachineInstr &MI) {
  return isARM(*MI.getMF()) && reads(MI, "ITSTATE");
}

MCRegister thisReturnRegister(const MachineFunction &MF) {
  if (!isARM(MF) && !tripleOf(MF).isAArch64())
    return {};
  return registerNamed(MF, isARM(MF) ? "R0" : "X0");
}

MCRegister perhapsReserved(const MachineFunction &MF) {
  // No dump says whether a function uses the TOC pointer.
  if (tripleOf(MF).isPPC())
    return registerNamed(MF, "R2");
  // It only keeps the ARGUMENT instructions in order.
  if (tripleOf(MF).isWasm())
    return registerNamed(MF, "ARGUMENTS");
  return {};
}

bool hasThisReturnMask(const MachineInstr &Call) {
  const TargetRegisterInfo &TRI = registersOf(*Call.getMF());
  for (const MachineOperand &MO : Call.operands())
    if (MO.isRegMask())
      for (auto [Mask, Name] : zip(TRI.getRegMasks(), TRI.getRegMaskNames()))
        if (Mask == MO.getRegMask())
          return StringRef(Name).contains("ThisReturn");
  return false;
}

bool mayTrackSubRegisters(const MachineFunction &MF) {
  if (!isARM(MF))
    return false;
  // ARM tracks them with MVE only.
  Triple::SubArchType Version = tripleOf(MF).getSubArch();
  if (Version == Triple::NoSubArch ||
      Version == Triple::ARMSubArch_v8_1m_mainline)
    return true;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), [&](const MachineInstr &MI) {
      return TII.getName(MI.getOpcode()).starts_with("MVE_");
    });
  });
}

} // namespace mirfix
