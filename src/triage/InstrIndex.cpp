#include "mirfix/triage/Comparison.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

/// Nothing for an operand that passes renumber, such as a block.
static std::string describeConstant(const MachineOperand &MO) {
  if (MO.isImm())
    return itostr(MO.getImm());
  if (MO.isGlobal())
    return "@" + MO.getGlobal()->getName().str() + "+" + itostr(MO.getOffset());
  if (MO.isSymbol())
    return MO.getSymbolName();
  if (MO.isFI())
    return "fi" + itostr(MO.getIndex());
  std::string Text;
  if (MO.isCImm() || MO.isFPImm())
    raw_string_ostream(Text) << MO;
  return Text;
}

InstrIndex::InstrIndex(Liveness &Facts)
    : Facts(Facts), Fx(Facts.effects()), Keys(Fx.numInstrs()) {
  for (auto [Instr, Own] : enumerate(Keys)) {
    const MachineInstr &MI = Fx.instr(Instr);
    ArrayRef<MCOperandInfo> Described = MI.getDesc().operands();
    // Predication must not make an instruction another one. Hexagon's
    // predicate is its first input.
    bool SkipsInput = isPredicated(MI) && MI.findFirstPredOperandIdx() < 0;
    std::string Operands, Registers;
    for (auto [Index, MO] : enumerate(MI.explicit_operands())) {
      if (Index < Described.size() &&
          (Described[Index].isPredicate() || Described[Index].isOptionalDef()))
        continue;
      if (!MO.isReg()) {
        if (std::string Text = describeConstant(MO); !Text.empty())
          Operands += Text + ",";
      } else if (MO.getReg() &&
                 !(MO.isUse() && std::exchange(SkipsInput, false))) {
        std::string Name = Fx.units().name(MO.getReg()) + "." +
                           utostr(MO.getSubReg()) + (MO.isDef() ? "=" : ",");
        Operands += Name;
        Registers += Name;
      }
    }
    std::string Opcode = utostr(MI.getOpcode()) + " ";
    Own = {Opcode + Operands, Operands.empty() ? Opcode : Operands,
           Opcode + Registers};
    for (unsigned How = 0; How != NumLikenesses; ++How)
      ByKey[How][Own[How]].push_back(Instr);
  }
}

ArrayRef<unsigned> InstrIndex::find(StringRef Key, Likeness How) const {
  auto Found = ByKey[How].find(Key);
  return Found == ByKey[How].end() ? ArrayRef<unsigned>() : Found->second;
}

} // namespace mirfix
