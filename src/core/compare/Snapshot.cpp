#include "compare/Snapshot.h"

#include "effects/Operands.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace mirfix {

/// Nothing for an operand that passes renumber, such as a block.
static std::optional<hash_code> hashOfConstant(const MachineOperand &MO) {
  if (MO.isImm())
    return hash_value(MO.getImm());
  if (MO.isGlobal())
    return hash_combine(MO.getGlobal()->getName(), MO.getOffset());
  if (MO.isSymbol())
    return hash_value(StringRef(MO.getSymbolName()));
  if (MO.isFI())
    return hash_combine('f', MO.getIndex());
  if (MO.isCImm())
    return hash_value(MO.getCImm()->getValue());
  if (MO.isFPImm())
    return hash_value(MO.getFPImm()->getValueAPF());
  return std::nullopt;
}

static Snapshot::Instr describe(const MachineInstr &MI, bool Predicated,
                                ArrayRef<size_t> VirtualNames) {
  ArrayRef<MCOperandInfo> Described = MI.getDesc().operands();
  // Predication must not make an instruction another one. Hexagon's predicate
  // is its first input.
  bool SkipsInput = Predicated && MI.findFirstPredOperandIdx() < 0;
  size_t Operands = 0, Registers = 0;
  for (auto [Index, MO] : enumerate(MI.explicit_operands())) {
    if (Index < Described.size() &&
        (Described[Index].isPredicate() || Described[Index].isOptionalDef()))
      continue;
    if (std::optional<hash_code> Constant = hashOfConstant(MO)) {
      Operands = hash_combine(Operands, *Constant);
    } else if (Register Reg = MO.isReg() ? MO.getReg() : Register();
               Reg && !(MO.isUse() && std::exchange(SkipsInput, false))) {
      hash_code Name = hash_combine(
          Reg.isVirtual() ? VirtualNames[Reg.virtRegIndex()] : Reg.id(),
          MO.getSubReg(), MO.isDef());
      Operands = hash_combine(Operands, Name);
      Registers = hash_combine(Registers, Name);
    }
  }
  unsigned Opcode = MI.getOpcode();
  return {hash_combine('e', Opcode, Operands),
          Operands ? Operands : Opcode,
          hash_combine('r', Opcode, Registers),
          Opcode,
          MI.getDesc().getSize(),
          Predicated,
          MI.isPseudo(Alone),
          MI.mayLoad(),
          any_of(MI.operands(), std::mem_fn(&MachineOperand::isFI))};
}

Snapshot::Snapshot(const Effects &Fx) : Code(Fx) {
  for (unsigned Index : seq(Fx.function().getRegInfo().getNumVirtRegs()))
    VirtualNames.push_back(
        hash_value(Fx.units().name(Register::index2VirtReg(Index))));
  for (InstrIndex Each : Fx.instrs())
    Instrs.push_back(
        describe(Fx.instr(Each), bool(Fx.facts(Each).RunsIf), VirtualNames));
}

std::optional<UnitIndex> Snapshot::unitLike(const Snapshot &Other,
                                            UnitIndex Unit) const {
  if (!Other.Code.isVirtual(Unit))
    return Unit;
  unsigned First = Code.numPhysicalUnits();
  auto Found = find(VirtualNames, Other.VirtualNames[Unit.number() - First]);
  if (Found == VirtualNames.end())
    return std::nullopt;
  return UnitIndex(First + (Found - VirtualNames.begin()));
}

} // namespace mirfix
