#include "effects/Transfers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/GlobPattern.h"

#include <map>

using namespace llvm;

namespace mirfix {

int64_t Description::imm(unsigned Operand) {
  require(Operand < MI.getNumOperands() && MI.getOperand(Operand).isImm());
  return Failed ? 0 : MI.getOperand(Operand).getImm();
}

Place Description::reg(unsigned Operand) {
  require(isReg(Operand));
  if (Failed)
    return {};
  const MachineOperand &MO = MI.getOperand(Operand);
  return {MO.getReg(), MO.getSubReg(), Operand};
}

bool Description::isZero(Place Where) const {
  const MachineFunction &MF = *MI.getMF();
  return Where.Reg.isPhysical() &&
         Conventions::of(MF).readsAsZero(registerName(MF, Where.Reg));
}

void Description::move(Place To, Place From) {
  if (From.Reg &&
      From.Reg == Conventions::of(*MI.getMF()).stackPointer(*MI.getMF()))
    sum(To, From, 0); // It holds an address, not a value that was put there.
  else
    add({Transfer::Move, To, From});
}

void Description::moveIfAlike(Place To, unsigned One, unsigned Other) {
  require(reg(One).Reg == reg(Other).Reg &&
          reg(One).SubReg == reg(Other).SubReg);
  move(To, reg(One));
}

void Description::select(Place To, unsigned Either, unsigned Or) {
  move(To, reg(Either));
  move(To, reg(Or));
  Into.back().IsAlternative = true;
}

Transfer &Description::access(Place Data, unsigned Base, int64_t Offset) {
  require(!isZero(Data));
  if (Base < MI.getNumOperands() && MI.getOperand(Base).isFI())
    return add({direction(), Data, {}, Offset, MI.getOperand(Base).getIndex()});
  return add({direction(), Data, reg(Base), Offset});
}

static Place partOf(Description &D, Place Whole, unsigned IndexOperand) {
  const TargetRegisterInfo &TRI =
      *D.MI.getMF()->getSubtarget().getRegisterInfo();
  int64_t Index = D.imm(IndexOperand);
  bool Exists = Index > 0 && Index < TRI.getNumSubRegIndices();
  D.require(Exists);
  Whole.SubReg = Exists ? TRI.composeSubRegIndices(Whole.SubReg, Index) : 0;
  return Whole;
}

static void describeGeneric(Description &D) {
  const MachineInstr &MI = D.MI;
  if (MI.isCopy() || (MI.isKill() && MI.getNumExplicitOperands() == 2 &&
                      D.reg(0).Reg.isVirtual())) {
    D.move(D.reg(0), D.reg(1));
  } else if (MI.isExtractSubreg()) {
    D.move(D.reg(0), partOf(D, D.reg(1), 2));
  } else if (MI.isInsertSubreg() || MI.isSubregToReg()) {
    D.move(D.reg(0), MI.isInsertSubreg() ? D.reg(1) : Place());
    D.move(partOf(D, D.reg(0), 3), D.reg(2));
  } else if (MI.isRegSequence()) {
    for (unsigned Each = 1; Each + 1 < MI.getNumExplicitOperands(); Each += 2)
      D.move(partOf(D, D.reg(0), Each + 1), D.reg(Each));
  }
}

/// What the target's own hooks know, for an opcode that has no rule.
static void askTarget(const MachineInstr &MI, std::vector<Transfer> &Into) {
  const TargetInstrInfo &TII = *MI.getMF()->getSubtarget().getInstrInfo();
  Description D(MI, Into);
  if (std::optional<DestSourcePair> Copy = TII.isCopyInstr(MI))
    return D.move(D.reg(Copy->Destination->getOperandNo()),
                  D.reg(Copy->Source->getOperandNo()));
  if (!MI.mayLoadOrStore(MachineInstr::IgnoreBundle) ||
      none_of(MI.operands(), std::mem_fn(&MachineOperand::isFI)))
    return;
  int Object = 0;
  Register Data = D.direction() == Transfer::Store
                      ? TII.isStoreToStackSlot(MI, Object)
                      : TII.isLoadFromStackSlot(MI, Object);
  for (const MachineOperand &MO : MI.explicit_operands())
    if (Data && MO.isReg() && MO.getReg() == Data)
      return Into.push_back(
          {D.direction(), D.reg(MO.getOperandNo()), {}, 0, Object});
}

struct TransferReader::Table {
  std::vector<std::pair<GlobPattern, const TransferRule *>> Patterns;
  std::vector<std::optional<const TransferRule *>> ByOpcode;
};

static TransferReader::Table &tableFor(const MachineFunction &MF) {
  thread_local std::map<const void *, TransferReader::Table> ByTarget;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  auto [Entry, IsNew] = ByTarget.try_emplace(&TII.get(0));
  if (IsNew) {
    Entry->second.ByOpcode.resize(TII.getNumOpcodes());
    for (const TransferRule &Rule : Conventions::of(MF).transferRules())
      for (StringRef Pattern : split(Rule.Opcodes, ' '))
        Entry->second.Patterns.emplace_back(
            cantFail(GlobPattern::create(Pattern, /*MaxSubPatterns=*/256)),
            &Rule);
  }
  return Entry->second;
}

TransferReader::TransferReader(const MachineFunction &MF)
    : Known(tableFor(MF)) {}

const TransferRule *TransferReader::ruleFor(const MachineInstr &MI) {
  std::optional<const TransferRule *> &Rule = Known.ByOpcode[MI.getOpcode()];
  if (!Rule) {
    auto Found = find_if(Known.Patterns, [&](const auto &Each) {
      return Each.first.match(opcodeName(MI));
    });
    Rule = Found == Known.Patterns.end() ? nullptr : Found->second;
  }
  return *Rule;
}

void TransferReader::read(const MachineInstr &MI, std::vector<Transfer> &Into) {
  bool IsGeneric = !isTargetSpecificOpcode(MI.getOpcode());
  const TransferRule *Rule = IsGeneric ? nullptr : ruleFor(MI);
  if (!IsGeneric && !Rule)
    return askTarget(MI, Into);
  Description D(MI, Into);
  (Rule ? Rule->Describe : describeGeneric)(D);
}

SmallVector<std::pair<int, int64_t>, 2> spillSlotsOf(const MachineInstr &MI) {
  const MachineFrameInfo &Frame = MI.getMF()->getFrameInfo();
  SmallVector<std::pair<int, int64_t>, 2> Slots;
  for (const MachineMemOperand *Access : MI.memoperands())
    if (const auto *Object = dyn_cast_if_present<FixedStackPseudoSourceValue>(
            Access->getPseudoValue());
        Object && Frame.isSpillSlotObjectIndex(Object->getFrameIndex()))
      Slots.emplace_back(Object->getFrameIndex(), Access->getOffset());
  for (const MachineOperand &MO : MI.operands())
    if (Slots.empty() && MO.isFI() &&
        Frame.isSpillSlotObjectIndex(MO.getIndex()))
      Slots.emplace_back(MO.getIndex(), 0);
  return Slots;
}

} // namespace mirfix
