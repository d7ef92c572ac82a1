// The machine's registers and memory.

#include "values/Addresses.h"
#include "values/Machine.h"

using namespace llvm;

namespace mirfix::values {

/// An address that is closer to zero came from a number, not from a pointer.
constexpr int64_t NullPage = 0x1000000;

void Machine::put(uint32_t Where, Byte New) {
  Run.Undo.push_back({Where, Bytes[Where]});
  Bytes[Where] = New;
}

void Machine::commit() {
  for (const Write &Each : Pending)
    for (unsigned At = 0; At != Each.To.Size; ++At)
      put(Each.To[At], Each.byte(At));
  Pending.clear();
}

void Machine::undoTo(size_t Size) {
  for (; Run.Undo.size() > Size; Run.Undo.pop_back())
    Bytes[Run.Undo.back().Where] = Run.Undo.back().Was;
}

void Machine::addSource(StepIndex Writer, uint16_t Place, Register Reg,
                        Bits Value) {
  Run.Sources.push_back({Writer, Place, Reg, Value});
  current().IsInexact |= Run.Steps[Writer].IsInexact;
  current().IsUnsure |= Run.Steps[Writer].IsUnsure;
}

void Machine::noteMisfit(Misfit::Kind Is, uint64_t Value) {
  if (!Unfit.Is)
    Unfit = {Is, now(), uint32_t(Run.Sources.size() - current().FirstSource),
             Value};
}

Bits Machine::read(const Operand &From, uint16_t Place, unsigned Lane) {
  current().IsInexact |= From.IsInexact;
  if (From.Is != Operand::Register) {
    if (From.Is == Operand::Object)
      markUnsure(Frame.isInexact(From.Number));
    return {Lane                         ? 0
            : From.Is == Operand::Object ? Frame.addressOf(From.Number)
            : From.Is == Operand::Block  ? BlockZone + From.Number
                                         : From.Number};
  }
  // The prologue is yet to set the frame pointer and the stack pointer.
  if (From.IsReserved && Frame.IsAboutToBeLaidOut && !From.IsImplicit &&
      Instr->Touches != Instruction::Outgoing && !Instr->Calls &&
      !Instr->Leaves)
    markUnsure(From.Reg == Code.StackPointer.Reg ||
               !Bytes[From.Bytes[0]].Writer);
  // A prologue without a meaning has set it.
  markUnsure(From.IsReserved && From.Reg == Code.FramePointer &&
             Code.FrameIsFinal && !Bytes[From.Bytes[0]].Writer &&
             Instr->Touches != Instruction::Spill);
  ByteRange Range = From.Bytes.slice(8 * Lane, 8);
  Bits Result;
  std::array<StepIndex, 8> Writers;
  unsigned NumWriters = 0;
  for (unsigned At = 0; At != Range.Size; ++At) {
    Byte Own = Bytes[Range[At]];
    if (From.TakesNew)
      for (const Write &Each : Pending)
        for (unsigned Other = 0; Other != Each.To.Size; ++Other)
          Own = Each.To[Other] == Range[At] ? Each.byte(Other) : Own;
    if (!Own.Writer && From.Reg.isVirtual())
      Own.Undefined = 0xFF;
    else if (!Own.Writer && 8 * At < From.Width)
      Own.Value = Outside->read({Input::Entry, 0, 0, Range.slice(At, 1)}).Value;
    if (From.Broken && IsReference && From.Broken & From.partOf(8 * Lane + At))
      Own.Undefined = 0xFF;
    Result.Value |= uint64_t(Own.Value) << 8 * At;
    Result.Undefined |= uint64_t(Own.Undefined) << 8 * At;
    if (!NumWriters || Writers[NumWriters - 1] != Own.Writer)
      Writers[NumWriters++] = Own.Writer;
  }
  // Both functions get the same garbage, in case a meaning looks at it.
  if (From.IsUndef || !From.Bytes.Size)
    Result = {0, From.Bytes.Size ? lowBits(8ULL * Range.Size) : ~uint64_t(0)};
  Result = Result & lowBits(From.Width);
  // A meaning may name an operand many times.
  uint64_t Flag = Lane || Place >= 64 ? 0 : 1ULL << Place;
  if (AlreadyRead & Flag)
    return Result;
  AlreadyRead |= Flag;
  for (unsigned At = 0; At != NumWriters; ++At)
    addSource(Writers[At], Place, From.Reg, Result);
  if (Place != Instr->Tested)
    current().Signature +=
        mix(Result.Value & ~Result.Undefined, Result.Undefined + 1);
  return Result;
}

void Machine::write(const Operand &To, unsigned Lane, Bits Value) {
  if (To.Is != Operand::Register)
    return;
  ByteRange Range = To.Bytes.slice(8 * Lane, 8);
  if (InDoubt)
    Value.Undefined = ~uint64_t(0);
  Value = Value & lowBits(std::min<unsigned>(To.Width, 8 * Range.Size));
  current().WritesAnywhere |=
      To.IsReserved && To.Reg == Code.StackPointer.Reg && current().IsInexact;
  // No stack has room for any array.
  if (To.IsReserved && Code.HasAllocas && To.Reg == Code.StackPointer.Reg &&
      Frame.zoneOf(Value.Value) == Zone::Heap) {
    noteMisfit(Misfit::Overrun, Value.Value);
    if (IsReference)
      stop(Stop::Overrun);
  }
  if (!To.IsImplicit)
    current().Signature +=
        mix(Value.Value & ~Value.Undefined, Value.Undefined + 2);
  Pending.push_back({Range, Value, now()});
}

/// It keeps its value, since that is as good a guess as any.
void Machine::loseStackPointer() {
  begin(current().Instr);
  current().Continues = true;
  write(Code.StackPointer, 0, read(Code.StackPointer, Source::FromMemory, 0));
  markUnsure(true);
}

void Machine::destroy(const Operand &To) {
  Pending.push_back({To.Bytes, Bits::undefined(), now()});
}

uint64_t Machine::take(const Input &Asked, uint64_t Asker, Register Reg,
                       Extension Promise) {
  World::Reading Got = Outside->read(Asked);
  if (Got.Unfiled && Choose) {
    Outside->write(Asked, Choose(Asker, Asked.Bytes.Size, Promise), now(),
                   Got.Unfiled);
    Got = Outside->read(Asked);
  }
  Run.Levers.push_back({.Step = now(),
                        .Is = Lever::FromOutside,
                        .A = Got.Value,
                        .Key = Asker,
                        .Asked = Asked,
                        .FirstStep = std::min(now(), Got.FirstStep),
                        .Reg = Reg});
  return Got.Value;
}

/// A word at a time, since each may be a pointer or a number of its own.
void Machine::receive(const Operand &To, Input::Kind Is, Extension Promise) {
  uint32_t Epoch = Run.Observations.size();
  for (unsigned At = 0; At < To.Bytes.Size; At += Code.PointerBytes) {
    Operand Word = To;
    Word.Bytes = To.Bytes.slice(At, Code.PointerBytes);
    Word.IsImplicit = true;
    InstrIndex Asker = current().Instr;
    uint64_t Value =
        take({Is, Epoch, 0, Word.Bytes},
             mix(Asker.isValid() ? Asker.number() + 1 : 0, Word.Bytes[0]),
             To.Reg, Promise);
    bool IsPointer = Value - PointerZone < PointerSpan;
    markUnsure(!IsPointer && Promise.Bits < 8 * Word.Bytes.Size &&
               !Promise.holdsFor(signExtended(Value, 8ULL * Word.Bytes.Size)));
    write(Word, 0, {Value});
  }
}

Zone Machine::zoneOf(uint64_t Address) {
  Zone Is = Frame.zoneOf(Address);
  if (Instr->Touches == Instruction::Spill && Is != Zone::Constant)
    return Zone::Spill;
  // The offsets may not tell what is there.
  markUnsure(Is == Zone::Variable && Frame.HasFloatingVariables);
  // Variable arguments are saved with such a memory operand too.
  if (Instr->Touches == Instruction::Outgoing && Is != Zone::Variable)
    return Zone::Outgoing;
  if (std::abs(signExtended(Address, 8ULL * Code.PointerBytes) / NullPage) ==
          0 &&
      !Run.sourcesOf(now()).empty()) {
    noteMisfit(Misfit::NullPointer, Address);
  } else if (Instr->Touches == Instruction::Ordinary &&
             (Is == Zone::Unowned || Is == Zone::Spill)) {
    noteMisfit(Misfit::Overrun, Address);
    if (IsReference)
      stop(Stop::Overrun);
  }
  return Is;
}

uint32_t Machine::epochOf(Zone Is) const {
  // Without a frame there is no room for them yet.
  if (Is == Zone::Outgoing && !Code.FrameIsFinal)
    return World::Always - 1;
  return Outside->CallsWrite && (Is == Zone::Heap || Is == Zone::Variable)
             ? Run.Observations.size()
             : 0;
}

static uint64_t wordKey(uint32_t Epoch, uint64_t Address) {
  return mix(Epoch, Address / 8) >> 1;
}

static std::optional<uint8_t> constantAt(const Program &Code,
                                         uint64_t Address) {
  if (auto Known = Code.Constants.find(Address); Known != Code.Constants.end())
    return Known->second;
  if (Address < TableZone ||
      (Address - TableZone) / TableSpan >= Code.Tables.size())
    return std::nullopt;
  uint64_t Entry = alignDown(Address, Code.EntryBytes);
  if (Code.TablesAreRelative)
    Entry -= addressOfTable((Address - TableZone) / TableSpan);
  return Entry >> Address % Code.EntryBytes % 8 * 8;
}

Bits Machine::load(Bits Address, unsigned Size) {
  Address = Address & lowBits(8ULL * Code.PointerBytes);
  if (Address.Undefined)
    return Bits::undefined() & lowBits(8ULL * Size);
  Zone Is = zoneOf(Address.Value);
  uint32_t Epoch = epochOf(Is);
  // A wide load may reach past its object, into whatever the frame puts there.
  uint64_t Within =
      Frame.IsAboutToBeLaidOut ? Frame.bytesLeftAt(Address.Value) : Size;
  Bits Result;
  uint8_t Missing = 0;
  const Byte *Word = nullptr;
  SmallVector<StepIndex, 8> Writers;
  for (unsigned At = 0; At != Size; ++At) {
    uint64_t Where = Address.Value + At;
    if (!At || Where % 8 == 0) {
      uint32_t Start = Words.lookup(wordKey(Epoch, Where));
      Word = Start ? &Bytes[Start] : nullptr;
    }
    Byte Own = Word ? Word[Where % 8] : Byte();
    if (Own.Writer && !is_contained(Writers, Own.Writer))
      Writers.push_back(Own.Writer);
    else if (!Own.Writer && (Is == Zone::Spill || At >= Within))
      Own.Undefined = 0xFF;
    else if (auto Known = !Own.Writer && Is == Zone::Constant
                              ? constantAt(Code, Where)
                              : std::nullopt)
      Own.Value = *Known;
    else if (!Own.Writer)
      Missing |= 1 << At;
    Result.Value |= uint64_t(Own.Value) << 8 * At;
    Result.Undefined |= uint64_t(Own.Undefined) << 8 * At;
  }
  for (unsigned From = 0; From < Size && Missing >> From;
       From += Code.PointerBytes) {
    unsigned Count = std::min(Size - From, Code.PointerBytes);
    uint64_t Value = take(
        {Input::Memory,
         Instr->IsInvariant && Choose && Outside->CallsWrite ? World::Always
                                                             : Epoch,
         Address.Value + From, ByteRange::contiguous(0, Count)},
        mix(current().Instr.number() + 1, Run.leversOf(now()).size()), {}, {});
    for (unsigned At = 0; At != Count; ++At)
      if (Missing >> (From + At) & 1)
        Result.Value |= (Value >> 8 * At & 0xFF) << 8 * (From + At);
  }
  for (StepIndex Writer : Writers)
    addSource(Writer, Source::FromMemory, {}, Result);
  if (Is != Zone::Spill)
    Run.Accesses.push_back(
        {now(), Is, uint8_t(Size), false, false, Address.Value, Result});
  return Result;
}

void Machine::store(Bits Address, unsigned Size, Bits Value) {
  Address = Address & lowBits(8ULL * Code.PointerBytes);
  if (IsReference && (Address.Undefined || InDoubt))
    return stop(Stop::Undefined);
  Value = Value & lowBits(8ULL * Size);
  Zone Is = Instr->Touches == Instruction::Pushed  ? Zone::Outgoing
            : Instr->Touches == Instruction::Spill ? Zone::Spill
                                                   : zoneOf(Address.Value);
  // A prologue makes room for variables by pushing registers that hold nothing.
  if (Is == Zone::Spill && Value.Undefined == lowBits(8ULL * Size) &&
      any_of(seq(Size), [&](unsigned At) {
        return is_contained({Zone::Variable, Zone::Private},
                            Frame.zoneOf(Address.Value + At));
      }))
    return;
  uint32_t Start = 0;
  for (unsigned At = 0; At != Size; ++At) {
    uint64_t Where = Address.Value + At;
    if (!At || Where % 8 == 0) {
      auto [Word, IsNew] =
          Words.try_emplace(wordKey(epochOf(Is), Where), Bytes.size());
      Start = Word->second;
      if (IsNew)
        Bytes.resize(Bytes.size() + 8);
    }
    put(Start + Where % 8, {uint8_t(Value.Value >> 8 * At),
                            uint8_t(Value.Undefined >> 8 * At), now()});
  }
  current().Signature += mix(Address.Value, Value.Value & ~Value.Undefined);
  if (Address.Undefined)
    Value.Undefined = lowBits(8ULL * Size);
  Run.Accesses.push_back({now(), Is, uint8_t(Size), true, Instr->IsVolatile,
                          Address.Value, Value});
}

} // namespace mirfix::values
