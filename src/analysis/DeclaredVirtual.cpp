// Broken uses of virtual registers. Sets per block would grow with blocks times
// registers, so each register is followed alone: backward from the uses that no
// def precedes in their block, until defs end the search. Where a kill, a dead
// def or the entry ends it instead, the damage is spread forward again.

#include "mirfix/analysis/Declared.h"

#include "llvm/ADT/SCCIterator.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Proves most registers intact without a search, so that many long live
/// ranges do not cost their total length.
class Shortcut {
public:
  explicit Shortcut(const Effects &Fx)
      : Fx(Fx), Rank(Fx.blocks().size()), InCycle(Fx.blocks().size(), true) {

    unsigned Next = Fx.blocks().size();
    for (auto Group = scc_begin(&Fx.function()); !Group.isAtEnd();
         ++Group, --Next) {
      bool HasCycle = Group.hasCycle();
      for (const MachineBasicBlock *MBB : *Group) {
        Rank[Fx.indexOf(*MBB)] = Next;
        InCycle[Fx.indexOf(*MBB)] = HasCycle;
      }
    }
  }

  /// A def dominates every reader, and none comes after a block that ends it.
  bool proves(unsigned Starter, ArrayRef<unsigned> Enders,
              ArrayRef<unsigned> Readers) const {
    unsigned LastReader = 0;
    for (unsigned Reader : Readers) {
      if (!Fx.properlyDominates(Starter, Reader))
        return false;
      LastReader = std::max(LastReader, Rank[Reader]);
    }
    return all_of(Enders, [&](unsigned Ender) {
      return !InCycle.test(Ender) && Rank[Ender] >= LastReader;
    });
  }

private:
  const Effects &Fx;

  std::vector<unsigned> Rank; ///< A path never leads to a lower one.
  BitVector InCycle;
};

class Follower {
public:
  Follower(const Effects &Fx, BitVector &Broken, BlockUnitSet &BrokenEntries)
      : Fx(Fx), Broken(Broken), BrokenEntries(BrokenEntries),
        Blocks(Fx.blocks().size()),
        Budget(4 * (Fx.events().size() + Fx.blocks().size())) {}

  void follow(unsigned Unit, ArrayRef<unsigned> History) {
    Current = Unit;
    Exposed.clear();
    Readers.clear();
    Enders.clear();
    Starter.reset();
    bool IsDefined = false;
    for (unsigned Index : History) {
      scan(Index);
      IsDefined |= Fx[Index].isDef();
    }
    if (Exposed.empty() || isProven())
      return;
    if (IsDefined)
      spread(search());
    for (unsigned Use : Exposed)
      if (!IsDefined || state(Fx.before(Use).Block).BrokenIn)
        Broken.set(Use);
  }

private:
  struct BlockState {
    unsigned Unit = ~0U; ///< For whom the rest holds.
    enum : uint8_t { Passes, Starts, Ends } Exit = Passes;
    bool NeededIn = false;
    bool BrokenIn = false;
  };

  BlockState &state(unsigned Block) {
    if (Blocks[Block].Unit != Current)
      Blocks[Block] = {Current};
    return Blocks[Block];
  }

  void scan(unsigned Index) {
    const Event &E = Fx[Index];
    unsigned Block = Fx.before(Index).Block;
    BlockState &State = state(Block);
    if (endsLife(E)) {
      State.Exit = BlockState::Ends;
      Enders.push_back(Block);
    } else if (E.isDef()) {
      State.Exit = BlockState::Starts;
      Starter = Starter.value_or(Block);
    } else if (State.Exit == BlockState::Ends) {
      Broken.set(Index);
    } else if (State.Exit == BlockState::Passes) {
      Exposed.push_back(Index);
      if (!std::exchange(State.NeededIn, true))
        Readers.push_back(Block);
    }
  }

  bool isProven() {
    if (Searched < Budget || !Starter)
      return false;
    if (!Proof)
      Proof.emplace(Fx);
    return Proof->proves(*Starter, Enders, Readers);
  }

  /// Returns the blocks that need the register and do not get it.
  SmallVector<unsigned> search() {
    SmallVector<unsigned> Lacking;
    while (!Readers.empty()) {
      unsigned Block = Readers.pop_back_val();
      bool Lacks = Block == 0;
      for (unsigned Pred : Fx.block(Block).Preds) {
        ++Searched;
        BlockState &State = state(Pred);
        Lacks |= State.Exit == BlockState::Ends;
        if (State.Exit == BlockState::Passes &&
            !std::exchange(State.NeededIn, true))
          Readers.push_back(Pred);
      }
      if (Lacks) {
        state(Block).BrokenIn = true;
        Lacking.push_back(Block);
      }
    }
    return Lacking;
  }

  void spread(SmallVector<unsigned> Work) {
    while (!Work.empty()) {
      unsigned Block = Work.pop_back_val();
      BrokenEntries.insert({Block, Current});
      if (state(Block).Exit != BlockState::Passes)
        continue;
      for (unsigned Succ : Fx.block(Block).Succs)
        if (state(Succ).NeededIn && !std::exchange(state(Succ).BrokenIn, true))
          Work.push_back(Succ);
    }
  }

  const Effects &Fx;
  BitVector &Broken;
  BlockUnitSet &BrokenEntries;
  std::vector<BlockState> Blocks;
  size_t Budget; ///< The shortcut is worth its set-up after this many steps.
  size_t Searched = 0;
  std::optional<Shortcut> Proof;

  unsigned Current = 0;
  SmallVector<unsigned> Exposed, Readers, Enders;
  std::optional<unsigned> Starter;
};

} // namespace

void findBrokenVirtualUses(const Effects &Fx, BitVector &Broken,
                           BlockUnitSet &BrokenEntries) {
  Histories History(Fx);
  Follower Each(Fx, Broken, BrokenEntries);
  for (unsigned Unit = Fx.units().numPhysical(); Unit != Fx.units().size();
       ++Unit)
    Each.follow(Unit, History.of(Unit));
}

} // namespace mirfix
