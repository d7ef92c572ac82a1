#include "dataflow/Shortcuts.h"

#include <numeric>

using namespace llvm;

namespace mirfix {

constexpr unsigned MaxBlocksWalked = 1024;

Shortcuts::Shortcuts(const Effects &Fx)
    : Fx(Fx), Places(count_if(Fx.blocks(), [&](BlockIndex Block) {
        return Fx.block(Block).Reachable;
      })) {
  findDominators();
  findLoops();
  findCommonBarriers();
}

/// The far links are Myers's skew-binary jump pointers.
void Shortcuts::findDominators() {
  for (unsigned Order : seq<unsigned>(1, Places.size())) {
    Place &Node = Places[Order];
    Node.Dominator =
        Fx.block(Fx.immediateDominator(Fx.reversePostOrder()[Order])).Order;
    const Place &Parent = Places[Node.Dominator], &Far = Places[Parent.Far];
    Node.Depth = Parent.Depth + 1;
    Node.Far = Parent.Depth - Far.Depth == Far.Depth - Places[Far.Far].Depth
                   ? Far.Far
                   : Node.Dominator;
  }
}

/// A header's loop is all that reaches it through later blocks alone, which
/// also covers loops with several entries. Inner loops come first, and then
/// stand for their blocks.
void Shortcuts::findLoops() {
  std::vector<unsigned> Outer(Places.size());
  std::iota(Outer.begin(), Outer.end(), 0);
  std::vector<SmallVector<unsigned, 2>> Entries(Places.size());
  for (unsigned Header : reverse(seq<unsigned>(Places.size()))) {
    SmallVector<unsigned> Work;
    for (BlockIndex Pred : Fx.block(Fx.reversePostOrder()[Header]).Preds)
      if (Fx.block(Pred).Reachable)
        Work.push_back(Fx.block(Pred).Order);
    while (!Work.empty()) {
      unsigned Next = Work.pop_back_val();
      if (Next < Header) {
        Entries[Header].push_back(Next);
        continue;
      }
      Places[Header].IsHeader = true;
      while (Outer[Next] != Next)
        Next = Outer[Next] = Outer[Outer[Next]];
      if (Next == Header)
        continue;
      Places[Next].Header = Outer[Next] = Header;
      append_range(Work, std::exchange(Entries[Next], {}));
    }
  }
}

/// Dominators know nothing of unreachable code, which may bring another value.
void Shortcuts::findCommonBarriers() {
  std::set<unsigned> Common{0};
  for (BlockIndex Block : Fx.reversePostOrder().drop_front(Places.size()))
    for (BlockIndex Succ : Fx.block(Block).Succs)
      if (Fx.block(Succ).Reachable) {
        addHeaders(Fx.block(Succ).Order, Common);
        Common.insert(2 * Fx.block(Succ).Order);
      }
  for (auto [Order, Node] : enumerate(Places))
    Node.LastBarrier = *std::prev(Common.upper_bound(2 * Order));
}

void Shortcuts::addHeaders(unsigned Order, std::set<unsigned> &Into) const {
  std::optional<unsigned> Header =
      Places[Order].IsHeader ? Order : Places[Order].Header;
  while (Header && Into.insert(2 * *Header).second)
    Header = Places[*Header].Header;
}

const std::set<unsigned> &Shortcuts::barriersOf(UnitIndex Unit,
                                                ArrayRef<EventIndex> History) {
  std::set<unsigned> &UnitBarriers = Barriers[Unit];
  if (!UnitBarriers.insert(0).second)
    return UnitBarriers;
  for (EventIndex Index : History)
    if (const BlockFacts &Block = Fx.block(Fx.blockOf(Index));
        Block.Reachable) {
      addHeaders(Block.Order, UnitBarriers);
      UnitBarriers.insert(2 * Block.Order + 1);
    }
  return UnitBarriers;
}

std::optional<BlockIndex> Shortcuts::above(BlockIndex Block, UnitIndex Unit,
                                           ArrayRef<EventIndex> History) {
  if (!Fx.block(Block).Reachable)
    return std::nullopt;
  unsigned From = Fx.block(Block).Order, To = From;
  unsigned Limit =
      std::max(Places[From].LastBarrier,
               *std::prev(barriersOf(Unit, History).upper_bound(2 * From))) /
      2;
  while (To && Places[To].Dominator >= Limit)
    To = Places[To].Far >= Limit ? Places[To].Far : Places[To].Dominator;
  if (Places[From].Depth - Places[To].Depth < LongestPath &&
      From - To < MaxBlocksWalked)
    return std::nullopt;
  return Fx.reversePostOrder()[To];
}

} // namespace mirfix
