// LLVM's parser never counts operands, and its hooks crash on a wrong count.

#include "mir/Reading.h"

using namespace llvm;

namespace mirfix {

/// 'd' is a def, 'r' a use and 'i' a number.
static bool matches(const MachineInstr &MI, StringRef Pattern) {
  return all_of(enumerate(Pattern), [&](auto Each) {
    const MachineOperand &MO = MI.getOperand(Each.index());
    return Each.value() == 'i'
               ? MO.isImm()
               : MO.isReg() && MO.isDef() == (Each.value() == 'd');
  });
}

static bool isWellFormedPHI(const MachineInstr &MI) {
  if (MI.getNumOperands() % 2 == 0 || !matches(MI, "d") ||
      !MI.getOperand(0).getReg().isVirtual())
    return false;
  for (unsigned Index = 1; Index != MI.getNumOperands(); Index += 2)
    if (!MI.getOperand(Index).isReg() || MI.getOperand(Index).isDef() ||
        !MI.getOperand(Index + 1).isMBB())
      return false;
  return true;
}

static StringRef expectedForm(const MachineInstr &MI) {
  if (MI.isCopy() && !matches(MI, "dr"))
    return "DEST = COPY SOURCE";
  if (MI.isInsertSubreg() && !matches(MI, "drri"))
    return "DEST = INSERT_SUBREG WHOLE, PART, %subreg.INDEX";
  if (MI.isExtractSubreg() && !matches(MI, "dri"))
    return "DEST = EXTRACT_SUBREG WHOLE, %subreg.INDEX";
  if (MI.isRegSequence()) {
    std::string Pairs = "dri";
    while (Pairs.size() < MI.getNumExplicitOperands())
      Pairs += "ri";
    if (Pairs.size() != MI.getNumExplicitOperands() || !matches(MI, Pairs))
      return "DEST = REG_SEQUENCE PART, %subreg.INDEX, ...";
  }
  return {};
}

std::string checkShape(const MachineInstr &MI, const TargetInstrInfo &TII,
                       bool IsLog) {
  if (MI.isPHI())
    return isWellFormedPHI(MI) ? ""
                               : "a PHI needs a virtual result, then pairs of "
                                 "a register and a block";
  if (MI.isInlineAsm())
    return MI.getNumOperands() >= 2 && MI.getOperand(0).isSymbol() &&
                   (IsLog || MI.getOperand(1).isImm())
               ? ""
               : "inline assembly needs its text and its flags as operands";

  const MCInstrDesc &Desc = MI.getDesc();
  unsigned Given = 0;
  for (const MachineOperand &MO : MI.operands())
    Given += Given < Desc.getNumOperands()
                 ? !(MO.isReg() && MO.isImplicit())
                 : !MO.isValidExcessOperand() && !(MO.isReg() && !MO.getReg());
  if (Given < Desc.getNumOperands() ||
      (Given > Desc.getNumOperands() && !Desc.isVariadic()))
    return formatted("{} takes {}{}, results included, but has {}",
                     TII.getName(MI.getOpcode()),
                     Desc.isVariadic() ? "at least " : "",
                     counted(Desc.getNumOperands(), "operand"), Given);

  // These may be written without their optional results.
  bool HasOptionalDefs = MI.getOpcode() == TargetOpcode::PATCHPOINT ||
                         MI.getOpcode() == TargetOpcode::STATEPOINT;
  for (unsigned Index = 0; Index != Desc.getNumDefs(); ++Index)
    if (!HasOptionalDefs && !Desc.operands()[Index].isOptionalDef() &&
        !(MI.getOperand(Index).isReg() && MI.getOperand(Index).isDef()))
      return formatted("{} needs {} before '='", TII.getName(MI.getOpcode()),
                       counted(Desc.getNumDefs(), "result"));
  for (auto [Index, Info] : enumerate(Desc.operands()))
    if (!IsLog && Info.OperandType == MCOI::OPERAND_REGISTER &&
        MI.getOperand(Index).isImm())
      return formatted("operand {} of {}, results included, must be a register",
                       Index + 1, TII.getName(MI.getOpcode()));
  StringRef Form = expectedForm(MI);
  return Form.empty() ? "" : formatted("expected '{}'", Form);
}

} // namespace mirfix
