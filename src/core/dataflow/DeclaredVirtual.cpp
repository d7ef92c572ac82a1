// Broken uses of virtual registers. Sets per block would grow with blocks times
// registers, so each register is followed alone.
//
// Facts: for each block, whether it starts the register's life, ends it or
// passes it on. A use that no def or kill precedes in its block is *exposed*.
//
// Nearly every register is then proven intact: a def dominates all exposed
// uses, and no path leads from a kill to one. For the others a search goes
// backward from those uses until defs end it. Where a kill, a dead def or the
// entry ends it instead, the damage is spread forward again.
//
// With sub-register liveness, `dead` on a def of a part speaks only of those
// lanes. If nothing reads them, the others live on. LLVM's verifier agrees, but
// then wants the register from the block's predecessors, if it has any.
//
// Limits: a register that is not proven costs the blocks of its live range
// that no shortcut passes.

#include "dataflow/Declared.h"

#include "dataflow/Worklist.h"
#include "effects/Operands.h"

#include "llvm/ADT/SCCIterator.h"

using namespace llvm;

namespace mirfix {
namespace {

class Follower {
public:
  Follower(const Effects &Fx, EventSet &Broken, BlockUnitSet &BrokenEntries)
      : Fx(Fx), History(Fx), Broken(Broken), BrokenEntries(BrokenEntries),
        States(Fx.blocks().size()), Rank(Fx.blocks().size()),
        InCycle(Fx.blocks().size(), /*Full=*/true) {
    unsigned Next = Fx.blocks().size();
    for (auto Group = scc_begin(&Fx.function()); !Group.isAtEnd();
         ++Group, --Next) {
      for (const MachineBasicBlock *MBB : *Group)
        Rank[Fx.indexOf(*MBB)] = Next;
      if (!Group.hasCycle())
        InCycle.erase(Fx.indexOf(*Group->front()));
    }
  }

  void follow(UnitIndex Unit) {
    Current = Unit;
    Exposed.clear();
    Readers.clear();
    Enders.clear();
    Feeds.clear();
    Starter.reset();
    bool IsDefined = false;
    for (EventIndex Index : History.of(Unit)) {
      scan(Index);
      IsDefined |= Fx[Index].isDef();
    }
    if (Exposed.empty() || isProvenIntact())
      return;
    if (IsDefined)
      spread(search());
    for (EventIndex Use : Exposed)
      if (!IsDefined || state(Fx.blockOf(Use)).BrokenIn)
        Broken.insert(Use);
  }

private:
  struct BlockState {
    UnitIndex Unit; ///< For whom the rest holds.
    /// What lingers serves the rest of its block, and no other.
    enum : uint8_t { Passes, Starts, Lingers, Ends } Exit = Passes;
    bool NeededIn = false;
    bool BrokenIn = false;
  };

  BlockState &state(BlockIndex Block) {
    if (States[Block].Unit != Current)
      States[Block] = {Current};
    return States[Block];
  }

  /// Whether a real read may get a lane that \p Def writes.
  bool areLanesRead(EventIndex Def) {
    LaneBitmask Lanes = lanesWritten(Fx, Fx[Def]);
    Worklist Work(Fx.after(Def));
    while (std::optional<Point> Here = Work.pop()) {
      LaneBitmask Left = Lanes;
      for (EventIndex Index : History.after(Current, *Here)) {
        const Event &E = Fx[Index];
        if (E.Does == Event::Read && (lanesOf(Fx, E) & Left).any())
          return true;
        if (E.isDef())
          Left &= E.Role == Event::FirstLanes ? LaneBitmask()
                                              : ~lanesWritten(Fx, E);
        if (Left.none())
          break;
      }
      if (Left.any())
        for (BlockIndex Succ : Fx.block(Here->Block).Succs)
          Work.push(Fx.top(Succ));
    }
    return false;
  }

  bool endsOnlyItsLanes(EventIndex Index) {
    const Event &E = Fx[Index];
    return E.Dead && Fx.instr(E).getOperand(E.Operand).getSubReg() &&
           Fx.units().hasSubranges(E.Reg) && !areLanesRead(Index);
  }

  void scan(EventIndex Index) {
    const Event &E = Fx[Index];
    BlockIndex Block = Fx.blockOf(Index);
    BlockState &State = state(Block);
    if (endsOnlyItsLanes(Index)) {
      State.Exit =
          Block == EntryBlock ? BlockState::Lingers : BlockState::Passes;
      Enders.push_back(Block);
    } else if (E.endsLife()) {
      State.Exit = BlockState::Ends;
      Enders.push_back(Block);
    } else if (E.isDef()) {
      State.Exit = BlockState::Starts;
      Starter = Starter.value_or(Block);
    } else if (State.Exit == BlockState::Ends) {
      Broken.insert(Index);
    } else if (State.Exit == BlockState::Passes) {
      Exposed.push_back(Index);
      if (!std::exchange(State.NeededIn, true))
        Readers.push_back(Block);
    }
  }

  bool isProvenIntact() const {
    unsigned LastReader = 0;
    for (BlockIndex Reader : Readers) {
      if (!Starter || !Fx.properlyDominates(*Starter, Reader))
        return false;
      LastReader = std::max(LastReader, Rank[Reader]);
    }
    return all_of(Enders, [&](BlockIndex Ender) {
      return !InCycle.contains(Ender) && Rank[Ender] >= LastReader;
    });
  }

  /// Returns the blocks that need the register and do not get it.
  SmallVector<BlockIndex> search() {
    SmallVector<BlockIndex> Lacking;
    while (!Readers.empty()) {
      BlockIndex Block = Readers.pop_back_val();
      bool Lacks = Block == EntryBlock;
      History.forEachSource(Block, Current, [&](Point Exit) {
        BlockState &State = state(Exit.Block);
        Feeds.emplace_back(Exit.Block, Block);
        Lacks |=
            State.Exit == BlockState::Ends || State.Exit == BlockState::Lingers;
        if (State.Exit == BlockState::Passes &&
            !std::exchange(State.NeededIn, true))
          Readers.push_back(Exit.Block);
      });
      if (Lacks) {
        state(Block).BrokenIn = true;
        Lacking.push_back(Block);
      }
    }
    return Lacking;
  }

  void spread(SmallVector<BlockIndex> Lacking) {
    sort(Feeds);
    while (!Lacking.empty()) {
      BlockIndex Block = Lacking.pop_back_val();
      BrokenEntries.insert({Block, Current});
      if (state(Block).Exit != BlockState::Passes)
        continue;
      for (auto *Edge = lower_bound(Feeds, std::pair(Block, EntryBlock));
           Edge != Feeds.end() && Edge->first == Block; ++Edge)
        if (!std::exchange(state(Edge->second).BrokenIn, true))
          Lacking.push_back(Edge->second);
    }
  }

  const Effects &Fx;
  Histories History;
  EventSet &Broken;
  BlockUnitSet &BrokenEntries;
  IndexedVector<BlockIndex, BlockState> States;
  IndexedVector<BlockIndex, unsigned> Rank; ///< No path leads to a lower one.
  IndexSet<BlockIndex> InCycle;

  UnitIndex Current;
  EventList Exposed;
  SmallVector<BlockIndex> Readers, Enders;
  std::optional<BlockIndex> Starter;
  /// The edges that the search took, forward.
  SmallVector<std::pair<BlockIndex, BlockIndex>> Feeds;
};

} // namespace

void findBrokenVirtualUses(const Effects &Fx, EventSet &Broken,
                           BlockUnitSet &BrokenEntries) {
  if (Fx.blocks().empty())
    return;
  Follower Each(Fx, Broken, BrokenEntries);
  for (unsigned Unit : seq(Fx.numPhysicalUnits(), Fx.numUnits()))
    Each.follow(UnitIndex(Unit));
}

} // namespace mirfix
