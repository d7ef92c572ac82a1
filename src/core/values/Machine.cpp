// The machine's steps, and its control flow.

#include "values/Machine.h"

#include "values/Addresses.h"

using namespace llvm;

namespace mirfix::values {

Machine::Machine(const Program &Code, const Program &Before,
                 const Program &After)
    : Code(Code), IsReference(&Code == &Before), Frame(Code, Before, After),
      Bytes(Code.RegisterBytes) {}

void Machine::start(World &In, size_t Limit, Chooser NewChoose) {
  Outside = &In;
  MaxSteps = Limit;
  Choose = std::move(NewChoose);
  rewind(0);
}

void Machine::run(World &In, size_t Limit) {
  start(In, Limit);
  finish();
}

void Machine::resume(size_t NewMaxSteps) {
  MaxSteps = NewMaxSteps;
  Run.End = Stop::Running;
}

void Machine::finish() {
  while (Run.End == Stop::Running)
    step();
}

void Machine::stop(Stop Why) {
  if (Run.End == Stop::Running)
    Run.End = Why;
}

void Machine::rewind(StepIndex To) {
  auto InstrAt = [&](StepIndex Step) { return Run.Steps[Step].Instr; };
  if (To)
    To = std::min(To, now());
  // Back to the head of the packet, and to the branch that led to a PHI.
  while (To && (!InstrAt(To).isValid() ||
                Code.Instrs[InstrAt(To)].Is == Instruction::Phi ||
                Run.Steps[To].Continues))
    --To;
  if (!Run.Steps.empty()) {
    Next = InstrAt(To);
    undoTo(Run.Steps[To].FirstUndo);
    Run.Sources.resize(Run.Steps[To].FirstSource);
  }
  Run.Steps.resize(To);
  auto Drop = [&](auto &Log) {
    while (!Log.empty() && Log.back().Step >= To)
      Log.pop_back();
  };
  Drop(Run.Accesses);
  Drop(Run.Levers);
  for (; !Run.Observations.empty() && Run.Observations.back().Step >= To;
       Run.Observations.pop_back())
    Run.Items.resize(Run.Observations.back().FirstItem);
  while (!Run.Path.empty() && Run.Path.back().first > To)
    Run.Path.pop_back();
  Run.End = Stop::Running;
  Pending.clear();
  Unfit = {};
  if (To)
    return;

  Words.clear();
  Bytes.resize(Code.RegisterBytes);
  begin({});
  for (const Operand &Each : Code.Arguments) {
    begin({});
    receive(Each, Input::Entry, Code.OfArguments);
  }
  begin({});
  write(Code.StackPointer, 0, {Frame.StackPointer});
  markUnsure(Frame.IsAboutToBeLaidOut && Code.HasAllocas);
  commit();
  enter(EntryBlock);
}

void Machine::begin(InstrIndex Index) {
  Run.Steps.push_back({Index, uint32_t(Run.Sources.size()),
                       uint32_t(Run.Undo.size()), uint32_t(Run.Levers.size())});
  static const Instruction Outsider;
  Instr = Index.isValid() ? &Code.Instrs[Index] : &Outsider;
  Operands = Code.Operands.data() + Instr->FirstOperand;
  current().Signature = Instr->Kind;
  AlreadyRead = 0;
  InDoubt = HasAddress = false;
  ++Spent;
}

void Machine::enter(BlockIndex To) {
  const BasicBlock &Block = Code.Blocks[To];
  uint64_t From = Run.Path.empty() ? ~0U : Run.Path.back().second.number();
  Run.Path.emplace_back(Run.Steps.size(), To);
  for (Next = Block.Instrs.Begin;
       Next != Block.Instrs.End && Code.Instrs[Next].Is == Instruction::Phi;
       ++Next) {
    begin(Next);
    unsigned At = 1;
    while (At + 1 < Instr->NumNamed && Operands[At + 1].Number != From)
      At += 2;
    copy(Operands[0], At + 1 < Instr->NumNamed ? Operands[At] : Operand());
  }
  for (const Operand &Each : Block.FromUnwinder) {
    begin({});
    receive(Each, Input::Result, {});
  }
  commit();
}

/// What the source is too narrow for is undefined.
void Machine::copy(const Operand &To, const Operand &From) {
  uint16_t Place =
      From.Is == Operand::Absent ? Operand::None : &From - Operands;
  for (unsigned Lane = 0; 8 * Lane < To.Bytes.Size; ++Lane) {
    Bits Value = read(From, Place, Lane);
    if (From.Is != Operand::Immediate)
      Value.Undefined |= ~lowBits(8ULL * From.Bytes.slice(8 * Lane, 8).Size);
    write(To, Lane, Value);
  }
}

uint32_t Machine::choose(uint64_t Key, uint32_t Natural) {
  auto Filed = Outside->Answers.find(Key >> 1);
  uint32_t Answer = Filed == Outside->Answers.end() ? Natural : Filed->second;
  Run.Levers.push_back(
      {.Step = now(), .Is = Lever::Choice, .Answer = Answer, .Key = Key >> 1});
  return Answer;
}

void Machine::jumpTo(Bits Address) {
  Address = Address & lowBits(8ULL * Code.PointerBytes);
  if (Instr->Leaves) {
    Callee = Address;
    return;
  }
  if (IsReference && (Address.Undefined || InDoubt))
    return stop(Stop::Undefined);
  if (Taken.isValid())
    return;
  unsigned Number = Code.Blocks[Instr->Block].Table;
  if (Address.Value - BlockZone < Code.Blocks.size())
    Taken = BlockIndex(Address.Value - BlockZone);
  else if (Code.BlockAt.contains(Address.Value))
    Taken = Code.BlockAt.lookup(Address.Value);
  if (Taken.isValid() || Number == ~0U)
    return stop(Taken.isValid() ? Stop::Running : Stop::Lost);

  if (uint64_t Own = (Address.Value - TableZone) / TableSpan;
      Own < Code.Tables.size())
    Number = Own;
  uint64_t Entry =
      int64_t(Address.Value - addressOfTable(Number)) / Code.EntryBytes;
  // A computed goto may have got the address of any block from outside.
  bool IsFree = Number + 1 == Code.Tables.size();
  if (IsFree)
    Entry = mix(Address.Value, Instr->IsVolatile ? Run.Accesses.size() : 0);
  uint64_t Key = mix(IsFree ? 0 : Number + 1, Entry) >> 1;
  if (IsFree && !Code.Tables[Number].empty())
    Entry %= Code.Tables[Number].size();
  auto Forced = Outside->Answers.find(Key);
  bool IsForced = Forced != Outside->Answers.end();
  Run.Levers.push_back(
      {now(), Lever::Switch, 32, IsForced && !IsFree, Number, Entry, 0, Key});
  current().IsInexact |= IsForced && !IsFree;
  current().Signature += Entry = IsForced ? Forced->second : Entry;
  if (Entry >= Code.Tables[Number].size())
    return stop(Stop::Lost);
  Taken = Code.Tables[Number][Entry];
}

/// A predicated def that names no old value may leave any.
void Machine::skip(bool IsUndefined) {
  current().IsSkipped = true;
  ArrayRef<Operand> All = Code.operandsOf(*Instr);
  for (const Operand &Def : All) {
    if (!Def.IsDef || Def.Is != Operand::Register || Def.IsReserved ||
        Instr->Calls || Instr->Leaves)
      continue;
    if (Def.TiedTo != Operand::None)
      copy(Def, Operands[Def.TiedTo]);
    if (IsReference &&
        (IsUndefined || (Def.TiedTo == Operand::None &&
                         none_of(All,
                                 [&](const Operand &Use) {
                                   return !Use.IsDef &&
                                          Use.Is == Operand::Register &&
                                          !Use.IsUndef &&
                                          Use.Bytes.overlaps(Def.Bytes);
                                 }) &&
                         !Instr->WithNext && !current().Continues)))
      destroy(Def);
  }
}

void Machine::execute(InstrIndex Index) {
  current().Decides = Instr->Branches || Instr->Tested != Operand::None;
  current().IsGuard = Instr->isGuarded();
  if (Instr->Tested != Operand::None) {
    Bits Holds = evaluate(*Code.Target->Entries->holds(Instr->PredicateCode));
    InDoubt = Holds.Undefined && !(Holds.Value & ~Holds.Undefined);
    if (InDoubt && IsReference &&
        (Instr->Branches || Instr->Calls || Instr->Leaves || Instr->HasEffect))
      return stop(Stop::Undefined);
    if (!Holds.Value)
      return skip(InDoubt);
  }
  ArrayRef<Operand> All = Code.operandsOf(Code.Instrs[Index]);
  for (const Operand &Each : All)
    if (Each.IsDestroyed && !(Instr->Calls && !Instr->IsHelper))
      destroy(Each);
  size_t Kept = Pending.size();
  switch (Instr->Is) {
  case Instruction::Described:
    evaluate(*Instr->Body);
    if (InDoubt && IsReference && Instr->Branches)
      stop(Stop::Undefined);
    if (!current().IsOpaque)
      return;
    Pending.resize(Kept);
    [[fallthrough]];
  case Instruction::Opaque:
    return runOpaque();
  case Instruction::Copies:
    for (unsigned At = 0; At != Instr->NumNamed; At += 2)
      copy(Operands[At], Operands[At + 1]);
    return;
  case Instruction::Jump:
    for (const Operand &Each : All)
      if (Each.Is == Operand::Block)
        jumpTo({BlockZone + Each.Number});
    return;
  case Instruction::Transfer:
    Callee = Bits();
    for (unsigned Place = 0; Place != Instr->NumNamed; ++Place)
      Callee = apply(Op::Add, *Callee, read(All[Place], Place, 0), {}, {});
    return;
  default:
    return;
  }
}

void Machine::observe(InstrIndex Index, Bits Target, StepIndex From) {
  begin(Index);
  current().Continues = true;
  Run.Observations.push_back(
      {now(), uint32_t(Run.Items.size()), uint32_t(Run.Accesses.size())});
  auto Add = [&](Observation::Item::Kind Is, const Operand &Own, unsigned Lane,
                 uint16_t Place) {
    uint32_t First = Run.Sources.size();
    uint64_t Signature = current().Signature;
    AlreadyRead = 0;
    Bits Value = read(Own, Place, Lane);
    if (Is != Observation::Item::Argument)
      current().Signature = Signature;
    Run.Items.push_back({Is, Own.Reg, Own.site(), Own.Bytes.slice(8 * Lane, 8),
                         Value, First, uint32_t(Run.Sources.size() - First)});
  };
  Run.Items.push_back({Observation::Item::Target,
                       {},
                       Site::None,
                       {},
                       Target & lowBits(8ULL * Code.PointerBytes),
                       uint32_t(Run.Sources.size()),
                       1});
  addSource(From, Source::FromMemory, {}, Target);
  Add(Observation::Item::StackPointer, Code.StackPointer, 0,
      Source::FromMemory);
  for (auto [Place, Each] : enumerate(Code.operandsOf(*Instr)))
    if (Each.IsOwed || (Each.IsRead && Each.IsImplicit && !Each.IsReserved))
      for (unsigned Lane = 0; 8 * Lane < Each.Bytes.Size; ++Lane)
        Add(Each.IsOwed ? Observation::Item::Owed : Observation::Item::Argument,
            Each, Lane, Place);
  if (Instr->Leaves)
    return stop(Stop::Returned);
  // What comes back owes nothing to what went in.
  begin(Index);
  current().Continues = true;
  current().Signature += Run.Observations.size();
  finishCall();
}

void Machine::finishCall() {
  if (Instr->Mask != ~0U)
    for (uint32_t Where : Code.Clobbers[Instr->Mask])
      if (Bytes[Where].Undefined != 0xFF)
        put(Where, {0, 0xFF, now()});
  BlockIndex Pad = Code.Blocks[Instr->Block].Pad;
  bool Throws = Instr->Throws && Pad.isValid() &&
                choose(mix(1, Run.Observations.size()), 0);
  for (const Operand &Each : Code.operandsOf(*Instr))
    if (Each.IsDestroyed)
      destroy(Each);
    else if (Each.IsDef && Each.Is == Operand::Register && !Each.IsReserved &&
             !Throws)
      receive(Each, Input::Result, Instr->Result);
  // The unwinder drops the arguments that were pushed.
  if (Instr->MayMoveStack ||
      (Throws && Code.FrameIsFinal && Code.FrameOffset > 0))
    loseStackPointer();
  commit();
  if (Throws)
    Taken = Pad;
}

void Machine::step() {
  const BasicBlock &Block = Code.Blocks[Run.Path.back().second];
  Unfit = {};
  Taken = {};
  if (Run.Steps.size() >= MaxSteps)
    return stop(Stop::OutOfSteps);
  if (Next != Block.Instrs.End) {
    IndexRange<InstrIndex> Packet{Next, Next + 1};
    while (Code.Instrs[Packet.back()].WithNext)
      ++Packet.End;
    Next = Packet.End;
    StepIndex First = Run.Steps.size(), Caller = 0;
    Bits Target;
    // A helper, like any callee, sees the writes of its packet.
    for (bool Late : {false, true}) {
      for (InstrIndex Member : Packet) {
        if (Code.Instrs[Member].IsHelper != Late)
          continue;
        begin(Member);
        current().Continues = now() != First;
        Callee.reset();
        execute(Member);
        for (const Operand &Each : Code.operandsOf(*Instr))
          if (Each.IsCleared && !current().IsSkipped)
            Pending.push_back(
                {Each.Bytes,
                 Each.IsUndef && IsReference ? Bits::undefined() : Bits(),
                 now()});
        if (Instr->MayMoveStack && Instr->Is == Instruction::Opaque)
          loseStackPointer();
        if (Callee && !Caller && !Taken.isValid()) {
          Caller = now();
          Target = *Callee;
        }
      }
      commit();
    }
    if (Caller && Run.End == Stop::Running)
      observe(Run.Steps[Caller].Instr, Target, Caller);
  }
  if (Run.End != Stop::Running ||
      (!Taken.isValid() && Next != Block.Instrs.End))
    return;
  if (Taken.isValid() || Block.Next.isValid())
    enter(Taken.isValid() ? Taken : Block.Next);
  else
    stop(Stop::Unreachable);
}

} // namespace mirfix::values
