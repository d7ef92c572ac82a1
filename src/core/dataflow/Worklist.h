// The two ways in which the analyses go through a graph.

#pragma once

#include "effects/EventGraph.h"

#include <optional>
#include <set>

namespace mirfix {

/// For a search: gives out each item once, the latest first.
template <typename T> class Worklist {
public:
  explicit Worklist(const T &Start) { push(Start); }

  void push(const T &Item) {
    if (Seen.insert(Item).second)
      Pending.push_back(Item);
  }
  std::optional<T> pop() {
    return Pending.empty() ? std::nullopt
                           : std::optional(Pending.pop_back_val());
  }
  const std::set<T> &seen() const { return Seen; }

private:
  std::set<T> Seen;
  SmallVector<T, 8> Pending;
};

/// For a fixed point: gives out a block as often as it is pushed again. It
/// sweeps with the flow, so a problem settles in a round for each loop level.
class BlockQueue {
public:
  enum Direction { Forward, Backward };

  template <typename Range>
  BlockQueue(const EventGraph &G, Direction Flow, const Range &Blocks)
      : G(G), Flow(Flow) {
    for (BlockIndex Block : Blocks)
      push(Block);
  }

  void push(BlockIndex Block) {
    Pending.insert(oriented(G.block(Block).Order));
  }
  std::optional<BlockIndex> pop() {
    if (Pending.empty())
      return std::nullopt;
    auto Next = Pending.lower_bound(Cursor);
    Cursor =
        Pending.extract(Next == Pending.end() ? Pending.begin() : Next).value();
    return G.reversePostOrder()[oriented(Cursor)];
  }

private:
  unsigned oriented(unsigned Order) const {
    return Flow == Forward ? Order : G.blocks().size() - 1 - Order;
  }

  const EventGraph &G;
  Direction Flow;
  std::set<unsigned> Pending;
  unsigned Cursor = 0;
};

} // namespace mirfix
