// What a def of a part of a register does to the rest.

#include "values/InstrLowering.h"

using namespace llvm;

namespace mirfix::values {

/// It is destroyed before the def is written.
Operand InstrLowering::destroyedWith(const Operand &Def,
                                     const MachineOperand &MO) {
  Operand Whole =
      registerOperand(MO.getReg(), MO.isUndef() ? 0 : MO.getSubReg());
  Whole.IsDestroyed =
      Def.Bytes.Size < Whole.Bytes.Size &&
      (New->Is != Instruction::Copies || (MO.isUndef() && MO.getSubReg()));
  if (Whole.IsDestroyed || Def.Bytes.Size >= 4 || Def.IsImplicit ||
      !Def.Reg.isPhysical())
    return Whole;
  // This is how allocation writes an undef def of a byte. Beside a wider part,
  // it may also mark the last step of writing a pair.
  for (const MachineOperand &Wider : MI->all_defs())
    if (Wider.isImplicit() && TRI.isSubRegister(Wider.getReg(), Def.Reg) &&
        none_of(MI->all_uses(), [&](const MachineOperand &Use) {
          return Use.readsReg() && Use.getReg().isPhysical() &&
                 TRI.isSuperRegister(Def.Reg, Use.getReg());
        })) {
      Whole = registerOperand(Wider.getReg());
      Whole.IsDestroyed = true;
    }
  return Whole;
}

static bool insertsIntoNothing(const MachineInstr &MI) {
  Register Base = MI.getOperand(1).getReg();
  const MachineInstr *Def =
      Base.isVirtual() ? MI.getMF()->getRegInfo().getUniqueVRegDef(Base)
                       : nullptr;
  return Def && Def->isImplicitDef();
}

/// Whether the rest is zero only if what made the source has left it so. Then
/// a pass may rely on that, but need not keep it.
static bool dependsOnSource(const MachineInstr &MI, unsigned WholeBytes) {
  if (MI.isInsertSubreg() ||
      (MI.isSubregToReg() && MI.getOperand(0).getReg().isPhysical()))
    return true;
  if (!MI.isCopy())
    return false;
  // The copy may be left out.
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const MachineOperand &From = MI.getOperand(1);
  return WholeBytes > 8 || !From.getReg().isVirtual() || From.getSubReg() ||
         !MRI.hasOneDef(From.getReg()) ||
         MRI.def_instr_begin(From.getReg())->isTransient();
}

/// It becomes zero, as the table's `clears` says.
Operand InstrLowering::clearedWith(const Operand &Def,
                                   const MachineOperand &MO) {
  if (Meanings.Entries->ClearedWith.empty() || Def.IsDestroyed || New->Calls ||
      MI->isIdentityCopy() || MI->isInlineAsm() || MI->isKill() ||
      (MI->isInsertSubreg() && !insertsIntoNothing(*MI)))
    return {};
  Register Reg = Def.Reg;
  unsigned SubReg = MI->isSubregToReg() || MI->isInsertSubreg()
                        ? MI->getOperand(3).getImm()
                        : MO.getSubReg();
  const TargetRegisterClass *Class =
      Reg.isVirtual() ? Fx.function().getRegInfo().getRegClassOrNull(Reg)
                      : nullptr;
  MCRegister Like = Reg.isPhysical()  ? Reg.asMCReg()
                    : Class && SubReg ? Class->getRegister(0)
                                      : MCRegister();
  if (Like && SubReg)
    Like = SubReg < TRI.getNumSubRegIndices() ? TRI.getSubReg(Like, SubReg)
                                              : MCRegister();
  MCRegister Wider = Meanings.Entries->ClearedWith.lookup(Like.id());
  if (!Wider)
    return {};
  unsigned Written = Meanings.Registers.physical(TRI, Like).Size,
           Size = Meanings.Registers.physical(TRI, Wider).Size;
  Operand Rest = registerOperand(Reg.isPhysical() ? Register(Wider) : Reg);
  unsigned Offset =
      Reg.isPhysical() ? 0 : registerOperand(Reg, SubReg).Bytes.Offsets[0];
  Rest.Bytes = Rest.Bytes.slice(Offset + Written, Size - Written);
  // A part of a virtual vector is copied into the rest.
  Rest.IsCleared = Rest.IsImplicit =
      Rest.Is == Operand::Register &&
      (Size <= 8 || New->Is != Instruction::Copies ||
       !MI->isPseudo(MachineInstr::IgnoreBundle) || MI->isInsertSubreg() ||
       (Reg.isPhysical() && MI->isCopy()));
  Rest.IsUndef = dependsOnSource(*MI, Size);
  return Rest;
}

} // namespace mirfix::values
