#include "values/Addresses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mirfix::values {

/// Aligned as much as any access may take for granted.
static uint64_t placeIn(uint64_t Zone, uint64_t Span, StringRef Name) {
  return Zone + (xxh3_64bits(Name) % Span & ~uint64_t(0xFF));
}

static uint64_t addressOf(StringRef Symbol) {
  return placeIn(GlobalZone, 0x30000000, Symbol);
}

/// What has no name can be told only in memory: the loader names all.
static uint64_t addressOf(const Value &Named) {
  if (Named.hasName())
    return addressOf(Named.getName());
  return addressOf(utohexstr(reinterpret_cast<uintptr_t>(&Named)));
}

SymbolPlacer::SymbolPlacer(const Effects &Fx, Program &Into)
    : Fx(Fx), Into(Into) {
  const MachineFunction &MF = Fx.function();
  if (const MachineJumpTableInfo *Info = MF.getJumpTableInfo()) {
    for (const MachineJumpTableEntry &Table : Info->getJumpTables()) {
      Into.Tables.emplace_back();
      for (const MachineBasicBlock *Target : Table.MBBs)
        Into.Tables.back().push_back(Fx.indexOf(*Target));
    }
    if (unsigned Size = Info->getEntrySize(MF.getDataLayout()))
      Into.EntryBytes = Size;
    Into.TablesAreRelative =
        Info->getEntryKind() == MachineJumpTableInfo::EK_LabelDifference32 ||
        Info->getEntryKind() == MachineJumpTableInfo::EK_LabelDifference64;
  }
  std::map<uint64_t, BlockIndex> Taken;
  for (const MachineBasicBlock &MBB : MF)
    if (MBB.isIRBlockAddressTaken())
      Taken[addressOf(*MBB.getAddressTakenIRBlock())] = Fx.indexOf(MBB);
  Into.BlockAt.insert(Taken.begin(), Taken.end());
  append_range(Into.Tables.emplace_back(), make_second_range(Taken));
  // MIR without IR has only the machine's blocks.
  for (const MachineBasicBlock &MBB : MF)
    if (Taken.empty() && Into.Tables.size() == 1 &&
        MBB.isMachineBlockAddressTaken() &&
        any_of(MBB.predecessors(), [](const MachineBasicBlock *Pred) {
          return !Pred->empty() && Pred->back().isIndirectBranch();
        }))
      Into.Tables.back().push_back(Fx.indexOf(MBB));

  if (!MF.getConstantPool()->isEmpty())
    for (InstrIndex Instr : Fx.instrs())
      if (const MachineInstr &MI = Fx.instr(Instr);
          MI.getNumOperands() == 3 && MI.getOperand(0).isImm() &&
          MI.getOperand(1).isCPI() && opcodeName(MI) == "CONSTPOOL_ENTRY")
        ConstantOfLabel[MI.getOperand(0).getImm() & INT_MAX] =
            MI.getOperand(1).getIndex();
}

/// A log prints a constant without its type, so a float goes by its alignment.
static std::optional<APInt> bitsOfText(StringRef Text, Align Alignment) {
  if (int64_t Number = 0; !Text.getAsInteger(10, Number))
    return APInt(64, Number);
  if (Text.consume_front("@"))
    return APInt(64, addressOf(Text));
  double Float = 0;
  if (uint64_t Raw = 0; Text.consume_front("0x") && !Text.getAsInteger(16, Raw))
    Float = bit_cast<double>(Raw);
  else if (Text.getAsDouble(Float))
    return std::nullopt;
  return Alignment == 4 ? APInt::floatToBits(float(Float))
                        : APInt::doubleToBits(Float);
}

static std::optional<APInt> bitsOf(const Constant &Value, Align Alignment) {
  if (StringRef Text = Value.getName(); Text.consume_front("constant "))
    return bitsOfText(Text, Alignment);
  if (isa<GlobalValue>(Value))
    return APInt(64, addressOf(Value));
  if (const auto *Vector = dyn_cast<ConstantDataVector>(&Value)) {
    StringRef Raw = Vector->getRawDataValues();
    APInt All(8 * Raw.size(), 0);
    for (auto [At, Byte] : enumerate(Raw))
      All.insertBits(uint8_t(Byte), 8 * At, 8);
    return All;
  }
  if (Value.getType()->isVectorTy())
    return std::nullopt;
  if (const auto *Float = dyn_cast<ConstantFP>(&Value))
    return Float->getValueAPF().bitcastToAPInt();
  const auto *Integer = dyn_cast<ConstantInt>(&Value);
  return Integer ? std::optional(Integer->getValue()) : std::nullopt;
}

void SymbolPlacer::placeConstant(unsigned Index, Operand &Result) {
  const auto &Pool = Fx.function().getConstantPool()->getConstants();
  if (auto Label = ConstantOfLabel.find(Index); Label != ConstantOfLabel.end())
    Index = Label->second;
  auto [Known, IsNew] =
      Placed.try_emplace(Index, ConstantZone + 256ULL * Index, true);
  if (IsNew && Index < Pool.size()) {
    const MachineConstantPoolEntry &Entry = Pool[Index];
    std::optional<APInt> Contents;
    std::string Text;
    raw_string_ostream Stream(Text);
    if (Entry.isMachineConstantPoolEntry())
      Stream << "constant " << *Entry.Val.MachineCPVal;
    else if (Contents = bitsOf(*Entry.Val.ConstVal, Entry.getAlign()); Contents)
      Contents->print(Stream, /*isSigned=*/false);
    else if (Entry.Val.ConstVal->hasName())
      Stream << Entry.Val.ConstVal->getName();
    else
      Entry.Val.ConstVal->printAsOperand(Stream);
    uint64_t Address = placeIn(ConstantZone, TableZone - ConstantZone, Text);
    Known->second = {Address, !Contents};
    // Most that cannot be read are addresses.
    APInt Bytes = Contents.value_or(APInt(64, addressOf(Text)));
    for (unsigned At = 0; At + 8 <= Bytes.getBitWidth(); At += 8)
      Into.Constants[Address + At / 8] = Bytes.extractBitsAsZExtValue(8, At);
  }
  Result.Number = Known->second.first;
  Result.IsInexact = Known->second.second;
}

void SymbolPlacer::applyFlags(unsigned Flags, Operand &Result) const {
  const TargetInstrInfo &TII = *Fx.function().getSubtarget().getInstrInfo();
  auto [Direct, Bitmask] = TII.decomposeMachineOperandsTargetFlags(Flags);
  unsigned Unnamed = Flags;
  auto Apply = [&](unsigned Flag, StringRef Name) {
    if (auto Value = Into.Target->Entries->applyFlag(Name, Result.Number)) {
      Result.Number = *Value;
      Unnamed &= ~Flag;
    }
  };
  for (auto [Flag, Name] : TII.getSerializableDirectMachineOperandTargetFlags())
    if (Flag == Direct)
      Apply(Flag, Name);
  for (auto [Flag, Name] :
       TII.getSerializableBitmaskMachineOperandTargetFlags())
    if ((Bitmask & Flag) == Flag)
      Apply(Flag, Name);
  if (Unnamed) {
    Result.Number = addressOf(utohexstr(Result.Number) + "/" + utostr(Unnamed));
    Result.IsInexact = true;
  }
}

void SymbolPlacer::lower(const MachineOperand &MO, Operand &Result) {
  Result.Is = Operand::Immediate;
  if (MO.isImm()) {
    Result.Number = MO.getImm();
    return;
  }
  if (MO.isMBB()) {
    Result.Is = Operand::Block;
    Result.Number = Fx.indexOf(*MO.getMBB()).number();
    // As data it says where the block is in the layout, which a pass may
    // change. A constant for the jump to a successor is no data.
    const MachineInstr &MI = *MO.getParent();
    Result.IsInexact =
        !MI.isBranch(MachineInstr::IgnoreBundle) && !MI.isPHI() &&
        !(MI.isMoveImmediate() && MI.getParent()->isSuccessor(MO.getMBB())) &&
        (MI.getNumExplicitDefs() || MI.mayStore(MachineInstr::IgnoreBundle) ||
         MI.isCompare(MachineInstr::IgnoreBundle));
  } else if (MO.isFI()) {
    Result.Is = Operand::Object;
    Result.Number = MO.getIndex() + Into.NumFixed;
  } else if (MO.isCImm()) {
    Result.Number = MO.getCImm()->getValue().sextOrTrunc(64).getZExtValue();
  } else if (MO.isFPImm()) {
    Result.Number = MO.getFPImm()
                        ->getValueAPF()
                        .bitcastToAPInt()
                        .zextOrTrunc(64)
                        .getZExtValue();
  } else if (MO.isGlobal()) {
    Result.Number = addressOf(*MO.getGlobal()) + MO.getOffset();
  } else if (MO.isSymbol()) {
    Result.Number = addressOf(MO.getSymbolName()) + MO.getOffset();
  } else if (MO.isMCSymbol()) {
    Result.Number = addressOf(MO.getMCSymbol()->getName());
    Result.IsInexact = true;
  } else if (MO.isBlockAddress()) {
    Result.Number =
        addressOf(*MO.getBlockAddress()->getBasicBlock()) + MO.getOffset();
  } else if (MO.isJTI()) {
    Result.Number = addressOfTable(MO.getIndex());
  } else if (MO.isCPI()) {
    placeConstant(MO.getIndex(), Result);
    Result.Number += MO.getOffset();
  } else {
    Result.Is = Operand::Absent;
  }
  // Hardening calls and returns through these.
  StringRef Name = MO.isGlobal()   ? MO.getGlobal()->getName()
                   : MO.isSymbol() ? MO.getSymbolName()
                                   : "";
  Result.IsInexact |= isThunk(Name);
  if (MO.getTargetFlags() && Result.Is == Operand::Immediate)
    applyFlags(MO.getTargetFlags(), Result);
}

} // namespace mirfix::values
