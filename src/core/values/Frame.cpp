#include "values/Frame.h"

#include "dataflow/Worklist.h"
#include "effects/Operands.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

bool accessesMemory(const Transfer &Each) {
  return Each.Does == Transfer::Load || Each.Does == Transfer::Store;
}

class Pointers {
public:
  Address of(Register Reg) const {
    const auto *Found =
        find_if(Known, [&](auto &Each) { return Each.first == Reg; });
    return Found == Known.end() ? Address() : Found->second;
  }
  void set(Register Reg, Address Value) {
    dropIf([&](Register Other) { return Other == Reg; });
    if (Value.Is != Address::None)
      Known.emplace_back(Reg, Value);
  }
  void dropIf(function_ref<bool(Register)> IsLost) {
    erase_if(Known, [&](const auto &Each) { return IsLost(Each.first); });
  }
  /// Returns whether it lost any.
  bool meet(const Pointers &Other) {
    size_t Before = Known.size();
    erase_if(Known,
             [&](auto &Each) { return Other.of(Each.first) != Each.second; });
    return Known.size() != Before;
  }

private:
  SmallVector<std::pair<Register, Address>, 4> Known;
};

class PointerTracker {
public:
  PointerTracker(const Effects &Fx, const FunctionTransfers &Transfers,
                 std::vector<Address> &Addresses)
      : Fx(Fx), Target(Fx.units().conventions()), Transfers(Transfers),
        Addresses(Addresses), SP(Target.stackPointer(Fx.function())) {}

  /// Returns false if a return finds the stack pointer moved, since then some
  /// instruction was misread.
  bool run() {
    IndexedVector<BlockIndex, std::optional<Pointers>> AtTop(
        Fx.blocks().size());
    AtTop[EntryBlock].emplace().set(SP, {Address::FromEntry});
    BlockQueue Queue(Fx, BlockQueue::Forward, ArrayRef(EntryBlock));
    while (std::optional<BlockIndex> Block = Queue.pop()) {
      Now = *AtTop[*Block];
      if (Now.of(SP).Is == Address::None)
        Now.set(SP, {Address::FromBlock, int(Block->number())});
      walk(*Block);
      for (BlockIndex Succ : Fx.block(*Block).Succs) {
        if (!Fx.hasPhysicalEdge(*Block, Succ) ||
            (AtTop[Succ] && !AtTop[Succ]->meet(Now)))
          continue;
        AtTop[Succ] = AtTop[Succ].value_or(Now);
        Queue.push(Succ);
      }
    }
    return Unbalanced.empty();
  }

private:
  /// A conditional epilogue changes a copy of the facts, which its return takes
  /// away.
  void walk(BlockIndex Block) {
    Condition Open;
    Pointers IfOpen, BeforeStep;
    for (InstrIndex Instr : Fx.block(Block).Instrs) {
      const InstrFacts &Facts = Fx.facts(Instr);
      if (Facts.Step.Begin == Instr && Facts.Step.size() > 1)
        BeforeStep = Now;
      if (Fx.instr(Instr).isBundle())
        continue;
      if (Facts.RunsIf && Facts.RunsIf != Open) {
        if (Open)
          Now.meet(IfOpen);
        Open = Facts.RunsIf;
        IfOpen = Now;
      }
      bool TakesOld =
          Facts.Step.size() > 1 && Target.hasParallelBundles() && !Facts.IsCall;
      if (Open)
        step(Instr, TakesOld ? BeforeStep : IfOpen, IfOpen);
      if (!Facts.RunsIf)
        step(Instr, TakesOld ? BeforeStep : Now, Now);
      else if (Facts.Leaves)
        Open = {};
    }
    if (Open)
      Now.meet(IfOpen);
  }

  void step(InstrIndex Instr, const Pointers &From, Pointers &Into) {
    const MachineInstr &MI = Fx.instr(Instr);
    SmallVector<std::pair<Register, Address>, 2> Written;
    for (const Transfer &Each : Transfers.of(Instr)) {
      Address Base = From.of(Each.Other.Reg);
      if (accessesMemory(Each) && !Each.Object)
        Addresses[Transfers.indexOf(Each)] = Base + Each.Amount;
      else if (Each.Does == Transfer::Sum ||
               (Each.Does == Transfer::Move && Transfers.of(Instr).size() == 1))
        Written.emplace_back(Each.Data.Reg, Base + Each.Amount);
    }
    // A callee without a mask may be a piece of the function.
    bool KeepsStack = Fx.facts(Instr).IsCall && !Target.mayMoveStack(MI) &&
                      (hasMask(MI) || !Transfers.of(Instr).empty());
    Into.dropIf([&](Register Reg) {
      return Reg == SP ? !KeepsStack &&
                             MI.definesRegister(SP, &Fx.units().registerInfo())
             : Fx.units().isReserved(Reg)
                 ? MI.definesRegister(Reg, &Fx.units().registerInfo())
                 : MI.modifiesRegister(Reg, &Fx.units().registerInfo());
    });
    for (auto [Reg, Value] : Written)
      Into.set(Reg, Value);
    Address Top = Into.of(SP);
    if (Top.Is == Address::None)
      Into.set(SP, {Address::FromDef, int(Instr.number())});
    if (MI.isReturn(Alone) && !MI.isCall(Alone) &&
        Top.Is == Address::FromEntry && Top.Offset)
      Unbalanced.insert(Instr);
    else if (Fx.facts(Instr).Leaves)
      Unbalanced.erase(Instr);
  }

  const Effects &Fx;
  const Conventions &Target;
  const FunctionTransfers &Transfers;
  std::vector<Address> &Addresses;
  Register SP;
  Pointers Now;
  std::set<InstrIndex> Unbalanced;
};

class SlotFinder {
public:
  SlotFinder(const Effects &Fx, const FunctionTransfers &Transfers)
      : Fx(Fx), Transfers(Transfers), Addresses(Transfers.all().size()) {}

  std::vector<Address> find() {
    for (const Event &E : Fx.events())
      if (E.isDef() && Fx.isOnlySaved(E.Unit))
        FirstDefs.try_emplace(E.Unit, E.Instr);
    if (Fx.function().getFrameInfo().isCalleeSavedInfoValid() ||
        any_of(Transfers.all(), std::mem_fn(&Transfer::SavesOrRestores)))
      if (Fx.units().conventions().stackPointer(Fx.function()) &&
          !PointerTracker(Fx, Transfers, Addresses).run())
        std::ranges::fill(Addresses, Address());
    for (InstrIndex Instr : Fx.instrs())
      if (Fx.instr(Instr).mayLoadOrStore(Alone) || !Transfers.of(Instr).empty())
        survey(Instr);
    for (InstrIndex Instr : Fx.instrs())
      for (const Transfer &Each : Transfers.of(Instr))
        if (accessesMemory(Each))
          Addresses[Transfers.indexOf(Each)] = slotOf(Instr, Each);
    return std::move(Addresses);
  }

private:
  bool savesOrRestores(InstrIndex Instr, const Transfer &Each) const {
    const InstrFacts &Facts = Fx.facts(Instr);
    bool InFrameCode = Facts.InPrologue || Facts.InEpilogue;
    bool IsCallers = Fx.units().isReserved(Each.Data.Reg) ||
                     any_of(Fx.units().of(Each.Data.Reg), [&](UnitIndex Unit) {
                       return Fx.isOnlySaved(Unit) || Fx.isPristine(Unit);
                     });
    // A save comes before any def of the register, with or without a flag.
    if (Each.Does == Transfer::Store &&
        any_of(Fx.units().of(Each.Data.Reg), [&](UnitIndex Unit) {
          return Fx.isOnlySaved(Unit) && Instr < FirstDefs.lookup(Unit);
        }))
      return true;
    // A pass may merge a variable's load with the epilogue into a pop.
    return Each.SavesOrRestores ? InFrameCode || IsCallers
                                : InFrameCode && IsCallers &&
                                      !Fx.units().isReserved(Each.Data.Reg);
  }

  void survey(InstrIndex Instr) {
    const MachineInstr &MI = Fx.instr(Instr);
    auto Slots = spillSlotsOf(MI);
    Address First;
    for (const Transfer &Each :
         make_filter_range(Transfers.of(Instr), accessesMemory)) {
      Address At = First = Addresses[Transfers.indexOf(Each)];
      // A push of an undef register only makes room.
      bool Saves = Each.Does == Transfer::Store &&
                   savesOrRestores(Instr, Each) &&
                   (Each.Data.Operand == Site::None ||
                    !MI.getOperand(Each.Data.Operand).isUndef());
      if (At.Is != Address::None &&
          (Saves || (!Slots.empty() && Slots.size() == MI.getNumMemOperands())))
        Private.insert(At);
    }
    for (int Slot : make_first_range(Slots))
      if (First.Is == Address::None ||
          !BaseOf.try_emplace(Slot, First).first->second.hasSameBase(First))
        ByName.insert(Slot);
  }

  Address slotOf(InstrIndex Instr, const Transfer &Each) const {
    if (Each.Object)
      return Fx.function().getFrameInfo().isSpillSlotObjectIndex(*Each.Object)
                 ? Address{Address::InSlot, *Each.Object, Each.Amount}
                 : Address();
    Address At = Addresses[Transfers.indexOf(Each)];
    auto Slots = spillSlotsOf(Fx.instr(Instr));
    if (any_of(Slots, [&](auto Slot) { return ByName.contains(Slot.first); }))
      return Slots.size() == 1 && Transfers.of(Instr).size() == 1
                 ? Address{Address::InSlot, Slots[0].first, Slots[0].second}
                 : Address{Address::Untold};
    bool Restores = Each.Does == Transfer::Load && savesOrRestores(Instr, Each);
    if (At.Is == Address::None)
      return {Restores ? Address::Untold : Address::None};
    if (!Restores && !Private.contains(At))
      return {};
    At.IsStray = Each.Does == Transfer::Store && Slots.empty() &&
                 !savesOrRestores(Instr, Each);
    return At;
  }

  const Effects &Fx;
  const FunctionTransfers &Transfers;
  std::vector<Address> Addresses;
  DenseMap<UnitIndex, InstrIndex> FirstDefs;
  std::set<Address> Private;
  DenseMap<int, Address> BaseOf;
  DenseSet<int> ByName;
};

} // namespace

FunctionTransfers::FunctionTransfers(const Effects &Fx) {
  TransferReader Reader(Fx.function());
  for (InstrIndex Instr : Fx.instrs()) {
    Starts.push_back(All.size());
    Reader.read(Fx.instr(Instr), All);
    // A virtual register is no pointer to a slot.
    while (All.size() != Starts.back() && All.back().Does != Transfer::Move &&
           All.back().Other.Reg.isVirtual())
      All.pop_back();
  }
  Starts.push_back(All.size());
}

std::vector<Address> findSlots(const Effects &Fx,
                               const FunctionTransfers &Transfers) {
  return SlotFinder(Fx, Transfers).find();
}

} // namespace mirfix
