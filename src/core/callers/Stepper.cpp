#include "callers/Stepper.h"

#include "effects/Operands.h"

using namespace llvm;

namespace mirfix {

/// More than any target saves. A value that finds no room escapes, so a block
/// costs a bounded time whatever the function stores.
constexpr size_t MostSlots = 256;

/// Stack objects that have no address yet lie this far apart, and far from all
/// that have one.
constexpr int64_t ObjectSpacing = int64_t(1) << 36;

Stepper::Stepper(const Effects &Fx)
    : Fx(Fx), Target(Fx.units().conventions()), Layout(Fx.units()),
      Reader(Fx.function()), SP(Target.stackPointer(Fx.function())),
      Numbers(size_t(Fx.numPhysicalUnits()) * WordLayout::WordsPerUnit,
              Unnumbered) {}

unsigned Stepper::number(Word Physical) {
  unsigned &Number = Numbers[Physical.Number];
  if (Number == Unnumbered) {
    Number = Words.size();
    Words.push_back({WordLayout::unitOf(Physical)});
  }
  return Number;
}

Holdings Stepper::atEntry(bool FollowsStack) {
  Holdings Result;
  auto Owe = [&](MCRegister Reg) {
    ArrayRef<Word> Parts = Layout.of(Reg);
    for (Word Each : Parts) {
      unsigned Number = number(Each);
      Words[Number].OwedBytes = std::max<unsigned>(
          Words[Number].OwedBytes, Layout.bytesOf(Reg) / Parts.size());
      Result.setRegister(Number, {Held::Entry, int32_t(Number)});
    }
  };
  for (const MCPhysReg *Each = Fx.function().getRegInfo().getCalleeSavedRegs();
       Each && *Each; ++Each)
    Owe(*Each);
  Owe(Target.returnAddress(Fx.function()));
  if (FollowsStack && SP)
    Result.setRegister(number(Layout.of(SP).front()), {Held::Pointer});
  return Result;
}

// Reading

/// Offsets count from the start of the window.
template <typename Visitor>
void Stepper::forEachWord(const Place &Where, Visitor Visit) const {
  if (Where.Reg.isPhysical())
    for (Word Each : Layout.of(Where.Reg, Where.SubReg))
      if (Each.Offset >= Where.Offset &&
          Each.Offset - Where.Offset < Where.Bytes)
        Visit(Word{Each.Number, Each.Offset - Where.Offset});
}

unsigned Stepper::bytesOf(const Place &Where) const {
  return Where.Reg.isPhysical()
             ? std::min(Where.Bytes, Layout.bytesOf(Where.Reg))
             : Where.Bytes;
}

bool Stepper::holdsFact(Register Reg, const Holdings &Now) const {
  return Reg.isPhysical() && any_of(Layout.of(Reg), [&](Word Each) {
           return Now.inRegister(Numbers[Each.Number]).Is != Held::Lost;
         });
}

/// Most instructions read no fact, and are not worth describing. An implicit
/// def counts as a read, since it may keep a part.
bool Stepper::needsTransfers(InstrIndex Index, const Holdings &Now) const {
  const InstrFacts &Facts = Fx.facts(Index);
  const MachineInstr &Own = Fx.instr(Index);
  // A push or a pop need not name the stack pointer.
  if (Facts.IsCall || Facts.Leaves || Facts.InPrologue || Facts.InEpilogue ||
      (!Own.getDesc().implicit_uses().empty() && Own.mayLoadOrStore(Alone)))
    return true;
  // A load from a fixed address may be a trap, which leaves its result alone.
  if (Own.mayLoad(Alone) && Own.all_uses().empty())
    return true;
  return any_of(Own.operands(), [&](const MachineOperand &MO) {
    return MO.isFI() ||
           (MO.isReg() && (MO.isUse() || MO.isImplicit()) && MO.getReg() &&
            (MO.getReg() == SP || MO.getReg().isVirtual() ||
             holdsFact(MO.getReg(), Now)));
  });
}

bool Stepper::matters(InstrIndex Index, const Holdings &Now) const {
  return needsTransfers(Index, Now) ||
         any_of(Fx.instr(Index).all_defs(), [&](const MachineOperand &MO) {
           return holdsFact(MO.getReg(), Now);
         });
}

ArrayRef<Transfer> Stepper::transfersOf(InstrIndex Index) {
  Transfers.clear();
  Reader.read(Fx.instr(Index), Transfers);
  return Transfers;
}

bool Stepper::takesNewValue(const Place &From) const {
  if (!FirstWrite || From.Operand == Site::None)
    return false;
  const MachineOperand &MO = MI->getOperand(From.Operand);
  return any_of(Fx.step(Instr), [&](InstrIndex Member) {
    const MachineInstr &Writer = Fx.instr(Member);
    return Member < Instr && !Writer.isBundle() &&
           Writer.definesRegister(From.Reg, &Fx.units().registerInfo()) &&
           (Writer.isPseudo(Alone) || MI->isPseudo(Alone)
                ? MO.isInternalRead()
                : Target.takesNewValue(MO, Writer)
                      .value_or(MO.isInternalRead()));
  });
}

Held Stepper::narrowed(Held Value, const Place &Through,
                       unsigned Offset) const {
  return Value.Is == Held::Entry &&
                 Offset + Words[Value.Number].OwedBytes > bytesOf(Through)
             ? Held()
             : Value;
}

Held Stepper::read(const Place &From, unsigned Offset,
                   const Holdings &Now) const {
  // The words of two registers need not line up.
  Held Value{Offset < bytesOf(From) ? Held::Unknown : Held::Lost};
  forEachWord(From, [&](Word Each) {
    if (Each.Offset != Offset)
      return;
    Value = Now.inRegister(Numbers[Each.Number]);
    for (const Write &Earlier : ArrayRef(Writes).take_front(FirstWrite))
      if (Earlier.Word == Numbers[Each.Number] && takesNewValue(From))
        Value = Earlier.Value;
  });
  return narrowed(Value, From, Offset);
}

std::optional<int64_t> Stepper::addressOf(const Transfer &Access,
                                          const Holdings &Now) const {
  if (!isInt<32>(Access.Amount))
    return std::nullopt;
  if (Access.Object)
    return (2 * int64_t(*Access.Object) + 1) * ObjectSpacing + Access.Amount;
  Held Base = read(Access.Other, 0, Now);
  return Base.Is == Held::Pointer ? std::optional(Base.Number + Access.Amount)
                                  : std::nullopt;
}

std::optional<Held> Stepper::findInstead(Register Reg, const Place &Where,
                                         const Holdings &Now) const {
  if (!Where.Reg.isPhysical())
    return std::nullopt;
  for (auto [Wanted, Found] : zip(Layout.of(Reg), Layout.of(Where.Reg)))
    if (Held Value = Now.inRegister(Numbers[Found.Number]);
        Value.Is != Held::Unknown && !Value.isEntryOf(Numbers[Wanted.Number]))
      return Value;
  return std::nullopt;
}

bool Stepper::isStackMoved(const Holdings &Now) const {
  Held Top = SP ? Now.inRegister(Numbers[Layout.of(SP)[0].Number]) : Held();
  return Top.Is == Held::Pointer && Top.Number;
}

// Writing

void Stepper::put(Word To, Held Value, bool IsAlternative) {
  if (Value.Is == Held::Lost && Numbers[To.Number] == Unnumbered &&
      Transfers.empty())
    return;
  unsigned Number = number(To);
  Value.Writer = Instr;
  for (Write &Each : drop_begin(Writes, FirstWrite)) {
    if (Each.Word != Number)
      continue;
    if (IsAlternative)
      Value.join(Each.Value);
    Each.Value = Value;
    return;
  }
  Writes.push_back({Number, Value, IsSure});
}

void Stepper::escape(const Held &Value) {
  if (Value.Is == Held::Entry)
    Words[Value.Number].HasEscaped = true;
}

bool Stepper::hasEscaped(Word Physical) const {
  unsigned Number = Numbers[Physical.Number];
  return Number != Unnumbered && Words[Number].HasEscaped;
}

bool Stepper::loadsFromFrame() const {
  return MI->mayLoad(Alone) &&
         (Fx.facts(Instr).InEpilogue || !spillSlotsOf(*MI).empty());
}

void Stepper::move(const Transfer &Each, const Holdings &Now) {
  forEachWord(Each.Data, [&](Word To) {
    put(To, narrowed(read(Each.Other, To.Offset, Now), Each.Data, To.Offset),
        Each.IsAlternative);
  });
}

void Stepper::sum(const Transfer &Each, const Holdings &Now) {
  if (!Each.Amount)
    return move(Each, Now);
  Held Base = read(Each.Other, 0, Now), Value;
  if (Base.Is == Held::Pointer && isInt<32>(Each.Amount) &&
      isInt<32>(Base.Number + Each.Amount))
    Value = {Held::Pointer, int32_t(Base.Number + Each.Amount)};
  forEachWord(Each.Data, [&](Word To) { put(To, To.Offset ? Held() : Value); });
}

void Stepper::load(const Transfer &Each, const Holdings &Now) {
  std::optional<int64_t> Address = addressOf(Each, Now);
  bool MayRestore = !Address && (Each.SavesOrRestores || Each.Other.Reg == SP ||
                                 loadsFromFrame());
  forEachWord(Each.Data, [&](Word To) {
    const Held *Saved = Address ? Now.inSlot(*Address + To.Offset) : nullptr;
    put(To, Saved ? narrowed(*Saved, Each.Data, To.Offset)
                  : Held{MayRestore || hasEscaped(To) ? Held::Unknown
                                                      : Held::Lost});
  });
}

void Stepper::store(const Transfer &Each, Holdings &Now) {
  std::optional<int64_t> Address = addressOf(Each, Now);
  forEachWord(Each.Data, [&](Word From) {
    Held Value = read(Each.Data, From.Offset, Now);
    const Held *Old = Address ? Now.inSlot(*Address + From.Offset) : nullptr;
    if (!Old && (!Address || Now.numSlots() == MostSlots))
      return escape(Value);
    // A callee may change a variable, and what it points to with it.
    if (Value.Is == Held::Pointer)
      Value = {};
    if (!Old && Value.Is == Held::Lost)
      return;
    if (Old && !Each.SavesOrRestores && !Fx.facts(Instr).InPrologue &&
        spillSlotsOf(*MI).empty())
      Value.StrayStore = Instr;
    if (Old && !IsSure)
      Value.join(*Old);
    Now.setSlot(*Address + From.Offset, Value);
  });
}

void Stepper::escapeUses(const Holdings &Now) {
  for (const MachineOperand &MO : MI->all_uses())
    forEachWord({MO.getReg()}, [&](Word Each) {
      escape(Now.inRegister(Numbers[Each.Number]));
    });
}

void Stepper::clobber(unsigned Mask, const Holdings &Now) {
  const UnitSet &Clobbered =
      Fx.clobbered({{}, Instr, Mask, {}, Event::Clobber});
  for (unsigned Number = 0; Number != Words.size(); ++Number)
    if ((Words[Number].OwedBytes || Now.inRegister(Number).Is != Held::Lost) &&
        Clobbered.contains(Words[Number].Unit))
      Writes.push_back({Number, {Held::Lost, 0, Instr}, IsSure});
}

void Stepper::defineTheRest(bool IsDescribed, const Holdings &Now) {
  const InstrFacts &Facts = Fx.facts(Instr);
  bool CallsPiece = Facts.IsCall && !IsDescribed && !hasMask(*MI);
  bool Loads = MI->mayLoad(Alone);
  bool MayRestore = Loads || (Facts.InEpilogue && !IsDescribed);
  size_t Described = Writes.size();
  for (const MachineOperand &MO : MI->operands()) {
    if (MO.isRegMask() && !Facts.Leaves)
      clobber(MO.getOperandNo(), Now);
    if (!MO.isReg() || !MO.isDef() || !MO.getReg().isPhysical())
      continue;
    if (MO.getReg() == SP && Facts.IsCall && !CallsPiece &&
        !Target.mayMoveStack(*MI))
      continue;
    if ((MO.isImplicit() || MI->isKill()) && writesNothing(MO) &&
        !Target.writesSuperRegister(*MI))
      continue;
    // A helper of the epilogue restores even the link register of its call.
    bool IsUnknown = Facts.Leaves ||
                     (CallsPiece && (Facts.InEpilogue || !isScratch(MO))) ||
                     (Loads && loadsFromFrame());
    for (Word To : Layout.of(MO.getReg(), MO.getSubReg()))
      if (none_of(ArrayRef(Writes).slice(FirstWrite, Described - FirstWrite),
                  [&](const Write &Each) {
                    return Each.Word == Numbers[To.Number];
                  }))
        put(To, {IsUnknown || (MayRestore && hasEscaped(To)) ? Held::Unknown
                                                             : Held::Lost});
  }
}

void Stepper::execute(InstrIndex Next, Holdings &Now, bool SurelyRuns) {
  Instr = Next;
  MI = &Fx.instr(Instr);
  IsSure = SurelyRuns;
  FirstWrite = Writes.size();
  Transfers.clear();
  if (!needsTransfers(Instr, Now))
    return defineTheRest(/*IsDescribed=*/false, Now);

  bool StoreIsDescribed = false;
  for (const Transfer &Each : transfersOf(Instr)) {
    if (Each.Does == Transfer::Move)
      move(Each, Now);
    else if (Each.Does == Transfer::Sum)
      sum(Each, Now);
    else if (Each.Does == Transfer::Load)
      load(Each, Now);
    else if (Each.Does == Transfer::Store)
      store(Each, Now);
    StoreIsDescribed |= Each.Does == Transfer::Store;
  }
  const InstrFacts &Facts = Fx.facts(Instr);
  if (Facts.IsCall ? Transfers.empty() && !hasMask(*MI)
                   : (MI->mayStore(Alone) && !StoreIsDescribed) ||
                         (Facts.InPrologue && Transfers.empty()))
    escapeUses(Now);
  defineTheRest(!Transfers.empty(), Now);
}

void Stepper::commit(Holdings &Now) {
  for (Write &Each : Writes) {
    if (!Each.IsSure)
      Each.Value.join(Now.inRegister(Each.Word), Each.Word);
    Now.setRegister(Each.Word, Each.Value);
  }
  Writes.clear();
}

} // namespace mirfix
