// The operands of an instruction, and the registers of the function.

#include "effects/Operands.h"
#include "effects/Returns.h"
#include "meanings/Folding.h"
#include "support/Compat.h"
#include "support/Hash.h"
#include "values/InstrLowering.h"

using namespace llvm;

namespace mirfix::values {

InstrLowering::InstrLowering(const Effects &Fx, const Declared &Claims,
                             Program &Into)
    : Fx(Fx), TII(*Fx.function().getSubtarget().getInstrInfo()),
      TRI(Fx.units().registerInfo()), Target(Fx.units().conventions()),
      Into(Into), Meanings(*Into.Target), Symbols(Fx, Into),
      VirtualStarts(Fx.function().getRegInfo().getNumVirtRegs()),
      Named(TRI.getNumRegs()), Zero(TRI.getNumRegs()),
      OwesCaller(owesCallersRegisters(Fx.function())) {
  Into.RegisterBytes = Meanings.Registers.size();
  for (EventIndex Use : Claims.broken())
    if (Fx[Use].Does == Event::Read)
      Broken[{Fx[Use].Instr, Fx[Use].Operand}].push_back(Fx[Use].Unit);
}

Operand InstrLowering::registerOperand(Register Reg, unsigned SubReg) {
  Operand Result;
  if (Reg.isPhysical() && SubReg)
    Reg = TRI.getSubReg(Reg, SubReg);
  if (!Reg)
    return Result;
  Result.Is = Operand::Register;
  Result.Reg = Reg;
  if (Reg.isPhysical()) {
    if (!Named.test(Reg.id())) {
      Named.set(Reg.id());
      Zero[Reg.id()] =
          any_of(TRI.superregs_inclusive(Reg), [&](MCRegister Whole) {
            return Target.readsAsZero(TRI.getName(Whole));
          });
    }
    Result.Is = Zero.test(Reg.id()) ? Operand::Immediate : Operand::Register;
    Result.Bytes = Meanings.Registers.physical(TRI, Reg);
    Result.Width = Meanings.WidthOfRegister[Reg.id()];
    Result.IsReserved = Fx.units().isReserved(Reg);
    return Result;
  }
  const TargetRegisterClass *Class =
      Fx.function().getRegInfo().getRegClassOrNull(Reg);
  unsigned Size = Class ? Meanings.Registers.bytesOf(*Class) : 8;
  uint32_t &Start = VirtualStarts[Reg.virtRegIndex()];
  if (!Start)
    Start = std::exchange(Into.RegisterBytes, Into.RegisterBytes + Size);
  Result.Bytes = Class && SubReg ? Meanings.Registers.part(TRI, *Class, SubReg)
                                 : ByteRange::contiguous(0, Size);
  Result.Bytes.Base = Start;
  Result.Width = Class ? Meanings.WidthOfClass[Class->getID()] : 64;
  if (!Result.Bytes.Size)
    Result.IsInexact = true;
  return Result;
}

bool InstrLowering::takesNewValue(const MachineOperand &MO) const {
  return any_of(Fx.step(Current), [&](InstrIndex Member) {
    const MachineInstr &Writer = Fx.instr(Member);
    return Member < Current && !Writer.isBundle() &&
           Writer.modifiesRegister(MO.getReg(), &TRI) &&
           (Writer.isPseudo(Alone) || MI->isPseudo(Alone)
                ? MO.isInternalRead()
                : Target.takesNewValue(MO, Writer)
                      .value_or(MO.isInternalRead()));
  });
}

/// Where a target has to name a wider register than it reads, it says undef and
/// adds the part.
bool InstrLowering::isUndef(const MachineOperand &MO) const {
  return MO.isUndef() &&
         (MO.getReg().isVirtual() ||
          none_of(MI->implicit_operands(), [&](const MachineOperand &Part) {
            return Part.isReg() && Part.readsReg() &&
                   Part.getReg().isPhysical() &&
                   TRI.isSubRegisterEq(MO.getReg(), Part.getReg());
          }));
}

/// A predicated call names a register once more to carry its old value past it.
static bool isRepeatedArgument(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  return MI.isCall(Alone) &&
         any_of(drop_begin(MI.operands(), MO.getOperandNo() + 1),
                [&](const MachineOperand &Later) {
                  return Later.isReg() && Later.isUse() &&
                         Later.getReg() == MO.getReg();
                });
}

/// A virtual register needs no mark: it holds nothing but what was written to
/// it.
void InstrLowering::markBroken(const MachineOperand &MO, Operand &Read) {
  for (UnitIndex Unit : Broken.lookup({Current, MO.getOperandNo()})) {
    New->HasBrokenRead = true;
    if (!Read.Reg.isPhysical())
      continue;
    ByteRange Part = Meanings.Registers.physical(
        TRI, Fx.units().narrowest({Unit}, {Read.Reg}));
    for (unsigned At = 0; At != Read.Bytes.Size; ++At)
      if (Part.contains(Read.Bytes[At]))
        Read.Broken |= Read.partOf(At);
  }
}

Operand InstrLowering::lower(const MachineOperand &MO) {
  Operand Result;
  if (!MO.isReg()) {
    Symbols.lower(MO, Result);
    if (Result.Is == Operand::Object && Result.Number < Into.Slots.size()) {
      ++Into.Slots[Result.Number].References;
      Into.Slots[Result.Number].IsAddressTaken |=
          !MI->mayLoadOrStore(Alone) || MI->isInlineAsm();
    } else if (Result.Is == Operand::Object) {
      Result.Is = Operand::Absent;
    }
  } else if (MO.getReg()) {
    Result = registerOperand(MO.getReg(), MO.getSubReg());
    Result.IsDef = MO.isDef();
    // Some targets list arguments and results among the explicit operands.
    Result.IsImplicit = MO.isImplicit() ||
                        ((New->Leaves || New->Calls) && MO.isUse() &&
                         MO.getOperandNo() >= MI->getDesc().getNumOperands());
    if (MO.isUse() && Result.Is == Operand::Register) {
      Result.IsRead =
          isRealRead(MO) || isRepeatedArgument(MO) || (New->Leaves && !Tested);
      Result.IsUndef = isUndef(MO);
      New->HasUnsetImplicit |= Result.IsUndef && MO.isImplicit();
      if (!Broken.empty())
        markBroken(MO, Result);
      Result.TakesNew =
          MI->isBundled() && Target.hasParallelBundles() && takesNewValue(MO);
    }
  }
  Result.Index = MO.getOperandNo();
  return Result;
}

/// Allocation adds the whole of a register of which a part is an operand.
static bool decoratesAssembly(const MachineOperand &MO,
                              const TargetRegisterInfo &TRI) {
  const MachineInstr &MI = *MO.getParent();
  return MI.isInlineAsm() && MO.isReg() && MO.isImplicit() &&
         (MO.isUse() || (!isScratch(MO) &&
                         any_of(MI.all_defs(), [&](const MachineOperand &Part) {
                           return !Part.isImplicit() &&
                                  Part.getReg().isPhysical() &&
                                  TRI.isSubRegister(MO.getReg(), Part.getReg());
                         })));
}

Operand &InstrLowering::push(unsigned Position) {
  const MachineOperand &MO = MI->getOperand(Position);
  IsTaken[Position] = true;
  Operand &Added = Into.Operands.emplace_back(lower(MO));
  // A scalar in a vector register is as wide as the opcode takes it.
  if (Added.Bytes.Size > 2 && MI->isInlineAsm()) {
    // Without a class, as for a fixed register, any input has this much.
    const auto *Class = Into.IsFromLog
                            ? nullptr
                            : MI->getRegClassConstraint(Position, &TII, &TRI);
    if (MO.isUse())
      Added.Bytes =
          Added.Bytes.slice(0, Class ? Meanings.Registers.bytesOf(*Class) : 4);
  } else if (Added.Bytes.Size > 2 &&
             Position < MI->getDesc().getNumOperands()) {
    if (const auto *Class =
            compat::operandClass(Fx.function(), MI->getDesc(), Position);
        Class && (MO.getReg().isVirtual() || Class->contains(MO.getReg())))
      Added.Bytes = Added.Bytes.slice(0, Meanings.Registers.bytesOf(*Class));
  }
  return Added;
}

bool InstrLowering::isWritten(const Operand &Def, unsigned At) const {
  if (New->Is != Instruction::Described)
    return New->Is == Instruction::Opaque || New->Is == Instruction::Transfer ||
           At < New->NumNamed;
  const Meaning &Entry = *New->Entry;
  return New->Calls != New->IsHelper ||
         (At == New->Optional && Entry.WritesOptional) ||
         (At < New->NumNamed &&
          Entry.WrittenOperands >> std::min(At, Entry.NumOperands) & 1) ||
         any_of(Entry.WrittenRegisters,
                [&](Register Reg) { return TRI.regsOverlap(Reg, Def.Reg); });
}

/// In SSA form a predicated def names the value that it may keep: by a tie, by
/// an implicit use, or as the first input of a select.
static const MachineOperand *keptBy(const MachineOperand &Def) {
  const MachineInstr &MI = *Def.getParent();
  if (Def.isTied()) {
    const MachineOperand &Use =
        MI.getOperand(MI.findTiedOperandIdx(Def.getOperandNo()));
    return Use.getReg() == Def.getReg() ? nullptr : &Use;
  }
  if (!Def.getReg().isVirtual() || Def.getOperandNo() || Def.getSubReg())
    return nullptr;
  auto IsVirtualUse = [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.getReg().isVirtual();
  };
  auto Uses = MI.usesCustomInsertionHook(Alone) ? MI.explicit_uses()
                                                : MI.implicit_operands();
  const auto *Use = find_if(Uses, IsVirtualUse);
  return Use == Uses.end() ? nullptr : Use;
}

void InstrLowering::addTheRest() {
  auto Count = [&] { return Into.Operands.size() - New->FirstOperand; };
  New->NumNamed = Count();
  ArrayRef<MCOperandInfo> Infos = MI->getDesc().operands();
  for (auto [At, MO] : enumerate(MI->operands())) {
    if (MO.isRegMask()) {
      New->Mask = find(Masks, MO.getRegMask()) - Masks.begin();
      if (New->Mask == Masks.size())
        Masks.push_back(MO.getRegMask());
    } else if (&MO == Tested) {
      New->Tested = Count();
      push(At);
    } else if (At < Infos.size() && Infos[At].isOptionalDef() &&
               Meanings.Entries->holds(0)) {
      // Flags that nothing reads need not be worked out.
      if (!MO.isDead() || !Broken.empty())
        New->Optional = Count();
      push(At).IsDef = true;
    } else if (!IsTaken[At] && !MI->isBundle() && !decoratesAssembly(MO, TRI) &&
               !(MO.isReg() && MO.isDef() &&
                 (MO.isImplicit() || MI->isKill()) && writesNothing(MO))) {
      push(At);
    }
  }
  MutableArrayRef<Operand> All(Into.Operands.data() + New->FirstOperand,
                               Count());
  SmallVector<Operand> More;
  for (auto [At, Def] : enumerate(All)) {
    if (!Def.IsDef || Def.Is != Operand::Register)
      continue;
    const MachineOperand &MO = MI->getOperand(Def.Index);
    // A log may not tell whether such an output is reserved.
    if (MI->isInlineAsm() && !isScratch(MO) && Def.Reg != Into.StackPointer.Reg)
      Def.IsReserved = false;
    Def.IsDestroyed = !Def.IsReserved &&
                      (!isWritten(Def, At) || (MO.isDef() && isScratch(MO)));
    if (const MachineOperand *Kept = Tested ? keptBy(MO) : nullptr)
      for (auto [UseAt, Use] : enumerate(All))
        if (Use.Index == Kept->getOperandNo())
          Def.TiedTo = UseAt;
    if (Operand Rest = destroyedWith(Def, MO); Rest.IsDestroyed)
      More.push_back(Rest);
    if (Operand Rest = clearedWith(Def, MO); Rest.IsCleared)
      More.push_back(Rest);
    if (New->Entry && Def.IsImplicit && MO.isDead() && Broken.empty() &&
        !Def.IsReserved && !New->Calls) {
      New->Unneeded = Def.Reg;
      Def.IsDestroyed = true;
    }
  }
  if (New->Leaves && OwesCaller && !leavesEpilogueToCallee(*MI))
    for (Register Reg : registersOwed(Fx, *MI))
      More.emplace_back(registerOperand(Reg)).IsOwed = true;
  append_range(Into.Operands, More);
  New->NumOperands = Count();
}

void InstrLowering::specialize() {
  ArrayRef<Operand> All = Into.operandsOf(*New);
  // There is no end to addresses, and nothing decodes them.
  auto ValueOf = [](const Operand &Each) {
    return Each.Is == Operand::Absent ||
                   (Each.Is == Operand::Immediate && !Each.IsInexact &&
                    !Each.IsDef && isInt<20>(int64_t(Each.Number)))
               ? std::optional(Each.Number)
               : std::nullopt;
  };
  unsigned OptionalSize =
      New->Optional == Operand::None ? 0 : All[New->Optional].Bytes.Size;
  uint64_t Key = mix(New->Entry->Id, OptionalSize);
  for (const Operand &Each : All.take_front(New->Entry->NumOperands))
    Key = mix(Key + Each.Bytes.Size, ValueOf(Each).value_or(1 << 20));
  const Node *&Body = Meanings.Specialized[Key >> 1];
  if (!Body)
    Body = specialized(
        Meanings.Nodes, *New->Entry->Body,
        [&](const Node &Tree) -> std::optional<uint64_t> {
          const Node &Leaf = Tree.Does == Op::Size ? *Tree.Args[0] : Tree;
          if (Leaf.Does == Op::Operand && Leaf.Number < New->Entry->NumOperands)
            return &Leaf == &Tree ? ValueOf(All[Leaf.Number])
                                  : All[Leaf.Number].Bytes.Size;
          return Leaf.Does == Op::Optional && &Leaf != &Tree
                     ? std::optional(OptionalSize)
                     : std::nullopt;
        });
  New->Body = Body;
}

void InstrLowering::hash() {
  New->Kind = New->Family = New->Entry ? mix(1, New->Entry->Id)
                            : New->Is == Instruction::Transfer
                                ? mix(2, New->Calls)
                                : mix(3, MI->getOpcode());
  if (New->Entry && (New->Entry->Calls || New->Entry->Returns))
    New->Kind = New->Family = mix(2, New->Calls);
  uint64_t Text =
      mix(MI->getOpcode(),
          New->PredicateCode << 2 | New->WithNext << 1 | (New->Mask == ~0U));
  for (const Operand &Each : Into.operandsOf(*New)) {
    uint64_t Constant = Each.Is == Operand::Immediate ? Each.Number : 0;
    if (Each.Is == Operand::Object) {
      const StackSlot &Slot = Into.Slots[Each.Number];
      Constant = Each.Number < Into.NumFixed ? Slot.Offset
                                             : Each.Number - Into.NumFixed;
    }
    if ((Each.Is == Operand::Immediate || Each.Is == Operand::Object) &&
        !New->Leaves)
      New->Kind = mix(New->Kind, Constant);
    if (Each.Is != Operand::Register)
      Text = mix(Text, Constant);
    else if (Each.IsDef || Each.IsRead || Each.TiedTo != Operand::None ||
             Tested)
      Text = mix(mix(Text, Fx.units().identityOf(Each.Reg)),
                 uint64_t(Each.Bytes.Size ? Each.Bytes.Offsets[0] : 0) << 32 |
                     Each.Bytes.Size << 3 | Each.IsDef << 2 |
                     Each.IsUndef << 1 | Each.TakesNew);
    else if (Each.IsDestroyed)
      Text = mix(Text, 1);
  }
  if (New->Mask != ~0U)
    for (uint32_t Word :
         ArrayRef(Masks[New->Mask],
                  MachineOperand::getRegMaskSize(TRI.getNumRegs())))
      Text = mix(Text, Word);
  New->Text = Text;
}

void InstrLowering::finish() {
  for (const uint32_t *Mask : Masks) {
    BitVector Lost(Meanings.Registers.size());
    auto Mark = [&](MCRegister Reg, bool IsLost) {
      ByteRange Bytes = Meanings.Registers.physical(TRI, Reg);
      for (unsigned At = 0; At != Bytes.Size; ++At)
        Lost[Bytes[At]] = IsLost;
    };
    auto IsClobbered = [&](MCRegister Reg) {
      return MachineOperand::clobbersPhysReg(Mask, Reg);
    };
    for (unsigned Reg : Named.set_bits())
      if (IsClobbered(Reg) && !Fx.units().isReserved(Reg))
        Mark(Reg, true);
    for (unsigned Reg : Named.set_bits())
      for (MCRegister Part : TRI.subregs_inclusive(Reg))
        if (!IsClobbered(Part))
          Mark(Part, false);
    append_range(Into.Clobbers.emplace_back(), Lost.set_bits());
  }
}

} // namespace mirfix::values
