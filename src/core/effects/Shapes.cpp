#include "effects/Shapes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCSymbol.h"

using namespace llvm;

namespace mirfix {

/// Whether the operand is a predicate or an optional def. Passes add and change
/// those, and the instruction stays the same one.
static bool isOptional(const MachineOperand &MO) {
  ArrayRef<MCOperandInfo> Described = MO.getParent()->getDesc().operands();
  unsigned Index = MO.getOperandNo();
  return Index < Described.size() &&
         (Described[Index].isPredicate() || Described[Index].isOptionalDef());
}

/// Of an operand that is no register. Zero for what passes renumber.
static uint64_t hashOfConstant(const MachineOperand &MO) {
  if (MO.isImm())
    return MO.getImm();
  if (MO.isGlobal())
    return hash_combine(MO.getGlobal()->getName(), MO.getOffset());
  if (MO.isSymbol())
    return hash_combine(StringRef(MO.getSymbolName()), MO.getOffset());
  if (MO.isMCSymbol())
    return hash_value(MO.getMCSymbol()->getName());
  if (MO.isBlockAddress())
    return hash_value(MO.getBlockAddress()->getBasicBlock()->getName());
  // Spill slots are numbered anew when they are shared.
  if (MO.isFI() &&
      MO.getParent()->getMF()->getFrameInfo().isSpillSlotObjectIndex(
          MO.getIndex()))
    return 0;
  if (MO.isFI() || MO.isCPI())
    return ~uint64_t(MO.getIndex());
  if (MO.isCImm())
    return hash_value(MO.getCImm()->getValue());
  if (MO.isFPImm())
    return hash_value(MO.getFPImm()->getValueAPF());
  return 0;
}

uint64_t shapeOf(const Effects &Fx, const MachineInstr &MI) {
  uint64_t Hash = mix(1, MI.getOpcode());
  // The flag words of inline assembly name register classes, which change.
  for (const MachineOperand &MO : MI.operands())
    if (!(MO.isReg() && MO.isImplicit()) && !isOptional(MO) &&
        !(MI.isInlineAsm() && !MO.isSymbol()))
      Hash = mix(Hash, !MO.isReg() ? hashOfConstant(MO)
                       : MO.isUse() && Fx.units().isReserved(MO.getReg())
                           ? MO.getReg().id()
                           : 0);
  return Hash;
}

} // namespace mirfix
