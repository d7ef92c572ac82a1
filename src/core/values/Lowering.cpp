#include "values/Lowering.h"

#include "effects/Operands.h"
#include "effects/Returns.h"
#include "effects/Shapes.h"
#include "values/Cells.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

class Lowerer {
public:
  Lowerer(const Effects &Fx, const Declared &Claims, Snapshot::Scope Covers,
          Snapshot &Out)
      : Fx(Fx), Target(Fx.units().conventions()), Covers(Covers), Out(Out),
        Graph(Out.Graph), State(Fx, Graph), Cells(Fx, State, Out.Cells),
        Transfers(Fx), Slots(findSlots(Fx, Transfers)),
        ReturnAddress(Target.returnAddress(Fx.function())),
        OwesCaller(owesCallersRegisters(Fx.function())),
        HasIslands(hasConstantIslands(Fx)) {
    for (EventIndex Use : Claims.broken())
      Broken.insert({Fx[Use].Instr, Fx[Use].Unit});
    addSlots();
  }

  void run() {
    for (BlockIndex Block : Fx.blocks())
      if (Fx.block(Block).Reachable)
        lowerBlock(Block);
    State.finish();
  }

private:
  /// A slot that nothing wrote holds nothing, unless some store went astray.
  void addSlots() {
    bool AllPlaced = none_of(Slots, [](Address Each) {
      return Each.Is != Address::None && Each.Is != Address::FromEntry &&
             Each.Is != Address::InSlot;
    });
    for (auto [Each, Slot] : zip(Transfers.all(), Slots))
      if (Slot.Is != Address::None && Slot.Is != Address::Untold)
        for (CellAt Word : Cells.of(Each.Data))
          Cells.of(Slot + Word.Offset,
                   AllPlaced ? Node::Undefined : Node::Untold);
  }

  void lowerBlock(BlockIndex Block) {
    const BlockFacts &Facts = Fx.block(Block);
    State.enter(Block);
    SmallVector<BlockIndex, 2> AtEnd;
    for (InstrIndex Head = Facts.Instrs.Begin; Head != Facts.Instrs.End;
         Head = Fx.step(Head).End) {
      State.startStep();
      IndexRange<InstrIndex> Members = Fx.step(Head);
      InPacket = Members.size() > 1 && Target.hasParallelBundles();
      // A call or a return sees the writes of its whole packet.
      for (bool Late : {false, true})
        for (InstrIndex Member : Members)
          if (Late == (InPacket &&
                       (Fx.facts(Member).IsCall || Fx.facts(Member).Leaves)))
            lowerInstr(Member);
      if (Fx.instr(Head).isTerminator())
        for (InstrIndex Member : Members)
          followBranch(Member, AtEnd);
    }
    if (const MachineBasicBlock *Next = Fx.basicBlock(Block).getNextNode();
        Next && (Facts.Instrs.empty() ||
                 !Fx.instr(Facts.Instrs.back()).isBarrier(Alone) ||
                 Fx.facts(Facts.Instrs.back()).RunsIf))
      AtEnd.push_back(Fx.indexOf(*Next));
    State.leave(AtEnd);
  }

  /// A conditional branch or return tells which predicated defs have run.
  void followBranch(InstrIndex Branch, SmallVectorImpl<BlockIndex> &AtEnd) {
    const MachineInstr &Own = Fx.instr(Branch);
    Condition Taken = State.hasSelects() && Own.isTerminator(Alone)
                          ? Fx.facts(Branch).RunsIf
                          : Condition();
    for (const MachineOperand &MO : Own.operands()) {
      if (MO.isMBB() && Taken)
        State.leaveFor(Fx.indexOf(*MO.getMBB()), Taken);
      else if (MO.isMBB())
        AtEnd.push_back(Fx.indexOf(*MO.getMBB()));
    }
    if (Taken && (Fx.facts(Branch).Leaves || !Own.isIndirectBranch(Alone)))
      State.assume(Taken.opposite());
  }

  void lowerInstr(InstrIndex Next) {
    Instr = Next;
    MI = &Fx.instr(Instr);
    if (MI->isBundle())
      return;
    if (MI->isPHI())
      return lowerPhi();
    RunsIf = Fx.facts(Instr).RunsIf;
    Op = {};
    std::optional<Predicate> Own =
        RunsIf && !MI->isBranch(Alone) ? Target.predicateOf(*MI) : std::nullopt;
    Tested = Own ? Own->Tested : nullptr;
    Computes = false;
    Writes.clear();
    Taken.reset();
    Taken.resize(MI->getNumOperands());
    for (const Transfer &Each : Transfers.of(Instr))
      transfer(Each);
    defineTheRest();
    if (Covers == Snapshot::Everything && !callsOutlinedCode(*MI))
      addReads();
    // A select has no result, but where it writes tells it from others.
    if (Op.isValid() &&
        any_of(Transfers.of(Instr), std::mem_fn(&Transfer::IsAlternative)))
      for (CellIndex Cell : make_first_range(Writes))
        Out.Ops[Op].WrittenCells += mix(7, Out.Cells[Cell].Name);
    if (Fx.facts(Instr).IsCall || MI->mayStore(Alone))
      clobber();
    bool ThrowsHere = Fx.block(Fx.facts(Instr).Block).Thrower == Instr;
    if (ThrowsHere && Fx.facts(Instr).IsCall)
      leaveBySideExit();
    for (auto [Cell, Value] : Writes)
      write(Cell, Value);
    if (ThrowsHere && (!Fx.facts(Instr).IsCall ||
                       MI->getOpcode() == TargetOpcode::STATEPOINT))
      leaveBySideExit();
    if (OwesCaller && Fx.facts(Instr).Leaves)
      handBack();
  }

  void leaveBySideExit() {
    for (BlockIndex Succ : Fx.block(Fx.facts(Instr).Block).Succs)
      if (Fx.block(Succ).EnteredBySideExit)
        State.leaveFor(Succ, {});
  }

  void lowerPhi() {
    for (auto [Position, To] : enumerate(Cells.of(MI->getOperand(0)))) {
      SmallVector<std::pair<BlockIndex, CellIndex>, 2> Inputs;
      for (unsigned Operand = 1; Operand < MI->getNumOperands(); Operand += 2) {
        const MachineOperand &MO = MI->getOperand(Operand);
        CellList From = Cells.of(MO);
        Inputs.emplace_back(Fx.indexOf(*MI->getOperand(Operand + 1).getMBB()),
                            Position < From.size() && !MO.isUndef()
                                ? From[Position].Cell
                                : CellIndex());
      }
      NodeIndex Phi =
          Graph.add({.Is = Node::Join, .Cell = To.Cell, .Instr = Instr});
      State.connect(Phi, std::move(Inputs));
      State.set(To.Cell, Phi);
    }
  }

  // Reading

  bool takesNewValue(const MachineOperand *MO, CellIndex Cell) {
    if (!InPacket || !State.isWrittenInStep(Cell) || passesControl(*MI))
      return true;
    if (!MO)
      return false;
    for (InstrIndex Member : Fx.step(Instr)) {
      const MachineInstr &Writer = Fx.instr(Member);
      if (Member != Instr && !Writer.isBundle() &&
          Writer.modifiesRegister(MO->getReg(), &Fx.units().registerInfo()) &&
          (Writer.isPseudo(Alone) || MI->isPseudo(Alone)
               ? MO->isInternalRead()
               : Target.takesNewValue(*MO, Writer)
                     .value_or(MO->isInternalRead())))
        return true;
    }
    return false;
  }

  /// \p MO is null for a slot, and for a register that has no operand.
  NodeIndex valueOf(const MachineOperand *MO, CellIndex Cell) {
    if (MO && MO->isUndef() && !readsPartOf(*MO, Cell))
      return ValueGraph::Undefined;
    const CellFacts &Own = Out.Cells[Cell];
    if (Own.Unit.isValid() && Broken.contains({Instr, Own.Unit}))
      return Graph.add({Node::Stale, Cell},
                       Graph.given(takesNewValue(MO, Cell)
                                       ? State.get(Cell)
                                       : State.getBeforeStep(Cell),
                                   RunsIf));
    if (MO && Own.IsVirtual && Out.IsSSA)
      return State.getOnlyDef(Cell);
    return Graph.given(takesNewValue(MO, Cell) ? State.get(Cell)
                                               : State.getBeforeStep(Cell),
                       RunsIf);
  }

  /// Where a target has to name a wider register than it reads, it says undef
  /// and adds the part.
  bool readsPartOf(const MachineOperand &Undef, CellIndex Cell) {
    return Undef.getReg().isPhysical() &&
           any_of(MI->implicit_operands(), [&](const MachineOperand &MO) {
             return MO.isReg() && MO.readsReg() && !isRealRead(MO) &&
                    Fx.units().contains(MO.getReg(), Out.Cells[Cell].Unit);
           });
  }

  const MachineOperand *operandOf(const Place &Where) const {
    return Where.Operand == Site::None ? nullptr
                                       : &MI->getOperand(Where.Operand);
  }

  /// Whether a pass may add the operand, and the instruction stay the same one.
  bool isExtra(const MachineOperand &MO) const {
    return &MO == Tested || isOptional(MO);
  }

  /// An explicit operand goes by its rank, and any other by its register.
  uint32_t positionOf(const MachineOperand &MO, unsigned Rank,
                      CellAt Word) const {
    bool ByRegister =
        (MO.isImplicit() || isExtra(MO)) && !Out.Cells[Word.Cell].IsVirtual;
    return ByRegister ? ~uint32_t(Out.Cells[Word.Cell].Name)
                      : Rank << 16 | Word.Offset;
  }

  OpIndex operation() {
    if (Op.isValid())
      return Op;
    Op = Out.Ops.next();
    Operation &New =
        Out.Ops.emplace_back(Operation{Instr,
                                       Fx.facts(Instr).Block,
                                       {Out.Reads.next(), Out.Reads.next()},
                                       MI->getOpcode(),
                                       {Graph.nodes().End, Graph.nodes().End}});
    New.Loads = MI->mayLoad(Alone);
    New.Reloads = New.Loads && !spillSlotsOf(*MI).empty();
    if (Covers == Snapshot::ReturnsOnly)
      return Op;
    New.Hashes[0] =
        mix(shapeOf(Fx, *MI),
            HasIslands &&
                any_of(MI->operands(), std::mem_fn(&MachineOperand::isCPI)));
    New.Commutes = MI->isCommutable(Alone);
    New.Stores = MI->mayStore(Alone);
    New.Predicated = bool(RunsIf);
    New.Compares = MI->isCompare(Alone);
    New.Branches = MI->isBranch(Alone);
    New.Ordered = MI->isCall(Alone) && hasMask(*MI);
    return Op;
  }

  void addReads() {
    // An instruction that only moves values has at most a condition to read.
    bool OnlyMoves = !Computes && Taken.any();
    unsigned Rank = 0;
    for (auto [Operand, MO] : enumerate(MI->operands())) {
      if (!MO.isReg() || MO.isDef() || !MO.getReg())
        continue;
      Rank += !isExtra(MO);
      if ((OnlyMoves && Taken[Operand]) || !isRealRead(MO))
        continue;
      for (CellAt Word : Cells.of(MO)) {
        if (Cells.isReserved(Word.Cell))
          continue;
        Operation &Own = Out.Ops[operation()];
        Out.Reads.push_back({unsigned(Operand), positionOf(MO, Rank, Word),
                             Word.Cell, valueOf(&MO, Word.Cell),
                             &MO == Tested});
        Own.Reads.End = Out.Reads.next();
        if (!MO.isImplicit() && !isExtra(MO))
          Own.ReadCells += mix(6, Out.Cells[Word.Cell].Name);
      }
    }
  }

  // Writing

  bool isWritten(CellIndex Cell) const {
    return is_contained(make_first_range(Writes), Cell);
  }

  void put(CellIndex Cell, NodeIndex Value, bool IsAlternative = false) {
    auto *Old =
        find_if(Writes, [&](const auto &Each) { return Each.first == Cell; });
    if (Old == Writes.end())
      return Writes.push_back({Cell, Value});
    Old->second = IsAlternative
                      ? Graph.add({Node::Select, Cell}, {Old->second, Value})
                      : Value;
    // The select is all that its predicate does.
    if (IsAlternative)
      RunsIf = {};
  }

  NodeIndex moved(CellIndex To, CellIndex From, NodeIndex Value,
                  bool IsStray = false) {
    return Graph.add({.Is = Node::Move,
                      .Cell = To,
                      .From = From,
                      .Instr = Instr,
                      .IsStray = IsStray},
                     Value);
  }

  void take(const Place &Where) {
    if (Where.Operand != Site::None)
      Taken.set(Where.Operand);
  }

  /// What the stack or frame pointer holds is an address, not a value that
  /// was put there; only the prologue and the epilogue pass it around.
  bool holdsValue(const Place &Where) const {
    return !Fx.units().isReserved(Where.Reg) || Where.Reg == ReturnAddress ||
           Fx.facts(Instr).InPrologue || Fx.facts(Instr).InEpilogue;
  }

  /// The next dump of the log may show that it is not reserved after all.
  bool isHiddenByLog(Register Reg) const {
    return Fx.units().isReserved(Reg) &&
           any_of(Fx.provenance().Untracked, [&](Register Hidden) {
             return Fx.units().registerInfo().regsOverlap(Reg, Hidden);
           });
  }

  void transfer(const Transfer &Each) {
    Address Slot = Slots[Transfers.indexOf(Each)];
    if (Each.Does == Transfer::Literal) {
      for (CellAt To : Cells.of(Each.Data))
        put(To.Cell,
            result(To.Cell, Each.Data.Offset + To.Offset,
                   Each.Amount >> std::min(8 * To.Offset, 63U)),
            Each.IsAlternative);
    } else if (Each.Does == Transfer::Move && isHiddenByLog(Each.Other.Reg)) {
      for (CellAt To : Cells.of(Each.Data))
        put(To.Cell, ValueGraph::Untold);
    } else if (Each.Does == Transfer::Move && holdsValue(Each.Other)) {
      CellList From = Cells.of(Each.Other);
      for (CellAt To : Cells.of(Each.Data)) {
        const CellAt *Source = find_if(
            From, [&](CellAt Word) { return Word.Offset == To.Offset; });
        put(To.Cell,
            Source == From.end()
                ? ValueGraph::Anything
                : moved(To.Cell, Source->Cell,
                        valueOf(operandOf(Each.Other), Source->Cell)),
            Each.IsAlternative);
      }
      if (!Fx.units().isReserved(Each.Data.Reg))
        take(Each.Other);
    } else if (Slot.Is != Address::None) {
      for (CellAt Word : Cells.of(Each.Data))
        transferWord(Each, Slot, Word);
      take(Each.Data);
      take(Each.Other);
    }
  }

  void transferWord(const Transfer &Each, Address Slot, CellAt Word) {
    if (Slot.Is == Address::Untold) {
      if (Each.Does == Transfer::Load)
        put(Word.Cell, ValueGraph::Untold);
      return;
    }
    CellIndex InFrame = Cells.frame().at(Slot + Word.Offset);
    if (Each.Does == Transfer::Load)
      put(Word.Cell,
          moved(Word.Cell, InFrame, Graph.given(State.get(InFrame), RunsIf)));
    else if (Each.SavesOrRestores || holdsValue(Each.Data) ||
             Fx.function().getFrameInfo().isCalleeSavedInfoValid())
      put(InFrame,
          moved(InFrame, Word.Cell, valueOf(operandOf(Each.Data), Word.Cell),
                Slot.IsStray));
    else
      put(InFrame, ValueGraph::Untold);
  }

  NodeIndex result(CellIndex Cell, uint32_t Position,
                   std::optional<int64_t> Literal = {}) {
    Operation &Own = Out.Ops[operation()];
    Own.WrittenCells += Position >> 31 ? 0 : mix(7, Out.Cells[Cell].Name);
    NodeIndex Next = Graph.nodes().End;
    Own.Results = {Own.Results.empty() ? Next : Own.Results.Begin, Next + 1};
    Computes |= !Literal && !Cells.isReserved(Cell);
    return Graph.add({.Is = Node::Result,
                      .Cell = Cell,
                      .Instr = Instr,
                      .Op = Op,
                      .Position = Position,
                      .Literal = Literal});
  }

  /// Outlined code and the like may do anything that the function could.
  bool callsPieceOfFunction() const {
    return Fx.facts(Instr).IsCall && !hasMask(*MI) &&
           Transfers.of(Instr).empty();
  }

  NodeIndex valueOfDef(const MachineOperand &MO, unsigned Rank, CellAt Word) {
    if (MI->isImplicitDef() || MI->isRegSequence())
      return moved(Word.Cell, {}, ValueGraph::Undefined);
    if (isScratch(MO))
      return Graph.add(
          {.Is = Node::Clobbered, .Cell = Word.Cell, .Instr = Instr});
    if (callsPieceOfFunction())
      return ValueGraph::Untold;
    return result(Word.Cell, positionOf(MO, Rank, Word));
  }

  void defineTheRest() {
    unsigned Rank = 0;
    SmallVector<const MachineOperand *, 2> Bookkeeping;
    for (const MachineOperand &MO : MI->all_defs()) {
      if (!MO.getReg())
        continue;
      if (MO.isUndef() && MO.getSubReg())
        Bookkeeping.push_back(&MO);
      if ((MO.isImplicit() || MI->isKill()) && writesNothing(MO) &&
          !Target.writesSuperRegister(*MI)) {
        Bookkeeping.push_back(&MO);
        continue;
      }
      for (CellAt Word : Cells.of(MO))
        if (!isWritten(Word.Cell) &&
            (!Cells.isReserved(Word.Cell) || OwesCaller ||
             MO.getReg() == ReturnAddress))
          put(Word.Cell, valueOfDef(MO, Rank, Word));
      Rank += !isExtra(MO);
    }
    for (const MachineOperand *MO : Bookkeeping)
      leaveUnwritten(*MO);
  }

  /// The other lanes of an `undef` def hold nothing. What bookkeeping makes
  /// live keeps its bits, but by chance unless the instruction reads it too.
  void leaveUnwritten(const MachineOperand &Def) {
    for (CellAt Word : Cells.of(Place{Def.getReg()})) {
      if (isWritten(Word.Cell) || Cells.isReserved(Word.Cell) ||
          State.isWrittenInStep(Word.Cell))
        continue;
      if (Def.isUndef() && Def.getReg().isVirtual())
        put(Word.Cell, moved(Word.Cell, {}, ValueGraph::Undefined));
      else if (!isReadLive(Out.Cells[Word.Cell].Unit))
        put(Word.Cell,
            Graph.add({Node::Stale, Word.Cell}, State.get(Word.Cell)));
    }
  }

  void clobber() {
    for (const MachineOperand &MO : MI->operands()) {
      if (!MO.isRegMask() || Fx.facts(Instr).Leaves)
        continue;
      const UnitSet &Lost =
          Fx.clobbered({{}, Instr, MO.getOperandNo(), {}, Event::Clobber});
      NodeIndex Garbage = Graph.add({.Is = Node::Clobbered, .Instr = Instr});
      for (CellIndex Cell : Cells.physical())
        if (Lost.contains(Out.Cells[Cell].Unit))
          State.set(Cell, Garbage, RunsIf);
    }
    const auto &Frame = Cells.frame();
    if (callsPieceOfFunction() && !Fx.facts(Instr).Leaves)
      for (CellIndex Cell : make_second_range(Frame))
        State.set(Cell, ValueGraph::Untold);
    bool IsFollowed = any_of(Writes, [&](const auto &Each) {
      return !Out.Cells[Each.first].Unit.isValid();
    });
    if (IsFollowed || Frame.empty())
      return;
    for (int Object : make_first_range(spillSlotsOf(*MI)))
      for (auto Word = Frame.lower_bound({Address::InSlot, Object, INT64_MIN});
           Word != Frame.end() &&
           Word->first.hasSameBase({Address::InSlot, Object});
           ++Word)
        State.set(Word->second, ValueGraph::Untold);
  }

  /// In SSA form a predicated def names the value that it may keep.
  void write(CellIndex Cell, NodeIndex Value) {
    if (RunsIf && Out.Cells[Cell].IsVirtual && MI->getOperand(0).isReg())
      for (const MachineOperand &Kept : MI->implicit_operands())
        if (Kept.isReg() && Kept.isUse() && Kept.getReg().isVirtual() &&
            Kept.getReg() != MI->getOperand(0).getReg())
          for (auto [To, From] :
               zip(Cells.of(MI->getOperand(0)), Cells.of(Kept)))
            if (To.Cell == Cell)
              State.set(Cell, Kept.isUndef() ? ValueGraph::Undefined
                                             : State.get(From.Cell));
    // What it may keep is there only by chance if it is not said to be live.
    if (RunsIf && Out.Cells[Cell].Unit.isValid() && !Fx.facts(Instr).Leaves &&
        !Cells.isReserved(Cell) && !keepsLiveValue(Cell))
      State.set(Cell, Graph.add({Node::Stale, Cell}, State.get(Cell)));
    State.set(Cell, Value, RunsIf);
  }

  bool keepsLiveValue(CellIndex Cell) {
    UnitIndex Unit = Out.Cells[Cell].Unit;
    return Graph[State.get(Cell)].Is == Node::Select ||
           (Out.IsSSA && Out.Cells[Cell].IsVirtual) || isReadLive(Unit);
  }

  bool isReadLive(UnitIndex Unit) const {
    return !Broken.contains({Instr, Unit}) &&
           any_of(MI->all_uses(), [&](const MachineOperand &MO) {
             return !MO.isUndef() && Fx.units().contains(MO.getReg(), Unit);
           });
  }

  void handBack() {
    bool IsDescribed = !Transfers.of(Instr).empty();
    if (!IsDescribed && leavesEpilogueToCallee(*MI))
      return;
    auto Owe = [&](Register Reg, const Place &FoundIn) {
      for (auto [Wanted, Found] : zip(Cells.of(Place{Reg}), Cells.of(FoundIn)))
        Out.Returns.push_back({Instr, Reg, Found.Cell,
                               Graph.given(State.get(Found.Cell), RunsIf),
                               State.entryValue(Wanted.Cell)});
    };
    for (Register Reg : registersOwed(Fx, *MI))
      Owe(Reg, {Reg});
    Place JumpsTo{ReturnAddress};
    for (const Transfer &Each : Transfers.of(Instr))
      if (Each.Does == Transfer::Return)
        JumpsTo = Each.Data;
    if (!is_contained(Fx.provenance().Untracked, ReturnAddress.id()))
      Owe(ReturnAddress, JumpsTo);
  }

  const Effects &Fx;
  const Conventions &Target;

  Snapshot::Scope Covers;
  Snapshot &Out;
  ValueGraph &Graph;
  Flow State;
  CellTable Cells;
  FunctionTransfers Transfers;
  std::vector<Address> Slots;
  Register ReturnAddress;
  bool OwesCaller, HasIslands;
  DenseSet<std::pair<InstrIndex, UnitIndex>> Broken;

  // Of the instruction at hand.
  InstrIndex Instr;
  const MachineInstr *MI = nullptr;
  Condition RunsIf;
  const MachineOperand *Tested = nullptr; ///< Its predicate.
  bool InPacket = false, Computes = false;
  OpIndex Op;
  SmallBitVector Taken; ///< The operands that transfers read.
  SmallVector<std::pair<CellIndex, NodeIndex>, 8> Writes;
};

} // namespace

void lower(const Effects &Fx, const Declared &Claims, Snapshot::Scope Covers,
           Snapshot &Into) {
  Lowerer(Fx, Claims, Covers, Into).run();
}

} // namespace mirfix
