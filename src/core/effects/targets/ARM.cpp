// ARM and Thumb.

#include "effects/Conventions.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

struct ARM : Conventions {
  std::optional<Predicate> predicateOf(const MachineInstr &MI) const override {
    int At = MI.findFirstPredOperandIdx();
    if (At < 0 || unsigned(At) + 1 >= MI.getNumOperands() ||
        !MI.getOperand(At).isImm() || !MI.getOperand(At + 1).isReg())
      return std::nullopt;
    return Predicate{&MI.getOperand(At + 1),
                     unsigned(MI.getOperand(At).getImm())};
  }

  /// NEON has no tuple of three registers, and spaces some lists over twice
  /// their length, so its pseudos name more than they touch.
  bool readsOnlyInPart(const MachineOperand &MO) const override {
    StringRef Name = opcodeName(*MO.getParent());
    return Name.contains("Pseudo") &&
           (Name.starts_with("VLD") || Name.starts_with("VST") ||
            Name.starts_with("VTB"));
  }

  bool returnNeeds(const MachineInstr &Return, MCRegister Saved,
                   bool IsRestored) const override {
    const MachineFunction &MF = *Return.getMF();
    const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
    // "Restored" is one bit per function, but each return decides: one that
    // pops pc does not need lr, and the others read it without an operand.
    if (Saved == TRI.getRARegister())
      return !Return.definesRegister(TRI.getProgramCounter(), nullptr);
    // With return address signing, r12 is saved like them but holds the
    // signature.
    if (registerName(MF, Saved) == "R12")
      return MF.getFunction().hasFnAttribute("interrupt");
    return IsRestored;
  }

  bool continuesGroup(const MachineInstr &MI) const override {
    return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
      return MO.getReg().isPhysical() &&
             registerName(*MI.getMF(), MO.getReg()) == "ITSTATE";
    });
  }

  MCRegister thisReturnRegister(const MachineFunction &MF) const override {
    return registerNamed(MF, "R0");
  }

  /// They are tracked with MVE only.
  bool mayTrackSubRegisters(const MachineFunction &MF) const override {
    Triple::SubArchType Version = MF.getTarget().getTargetTriple().getSubArch();
    return Version == Triple::NoSubArch ||
           Version == Triple::ARMSubArch_v8_1m_mainline ||
           any_of(MF, [](const MachineBasicBlock &MBB) {
             return any_of(MBB.instrs(), [](const MachineInstr &MI) {
               return opcodeName(MI).starts_with("MVE_");
             });
           });
  }
};

} // namespace

const Conventions &armConventions() {
  static const ARM Own;
  return Own;
}

} // namespace mirfix
