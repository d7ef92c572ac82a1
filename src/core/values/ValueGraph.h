// Where values come from, as a graph in SSA form. A leaf is a producer; the
// other nodes pass producers on. Solving a node gives the set of leaves that
// reach it, with one set for each strongly connected component.
//
// Limits: a set of more than MostProducers becomes Untold.

#pragma once

#include "effects/Conditions.h"
#include "effects/Event.h"

namespace mirfix {

using NodeIndex = Index<struct NodeTag>;
using OpIndex = Index<struct OpTag>;
/// What holds a value: a word of a register or of the frame.
using CellIndex = Index<struct CellTag>;

struct Node {
  enum Kind : uint8_t {
    // Leaves
    Result,    ///< Of an operation.
    Entry,     ///< What the cell held when the function, or a pad, was entered.
    Undefined, ///< Nothing.
    Clobbered, ///< Garbage that Instr left.
    Untold,    ///< Something that could not be followed.
    Anything,  ///< Bits beyond what was copied, which nothing can rely on.
    // The others
    Move,   ///< Instr copies its input from the cell From.
    Stale,  ///< Its input, which flags or lists say is not live.
    Select, ///< Its first input under RunsIf, and otherwise its second.
    Join,   ///< Any of its inputs.
  };

  Kind Is;
  CellIndex Cell = {}, From = {};
  InstrIndex Instr = {};
  OpIndex Op = {};
  Condition RunsIf = {};
  /// Tells the results of an operation apart, whatever registers they are in.
  uint32_t Position = 0;
  bool IsStray = false; ///< A move into a slot by a store that is no spill.
  std::optional<int64_t> Literal = {};

  bool isLeaf() const {
    return Is != Move && Is != Stale && Is != Select && Is != Join;
  }
  bool isNothing() const { return Is == Undefined || Is == Clobbered; }
};

struct Producers {
  ArrayRef<NodeIndex> Leaves; ///< In ascending order.
  bool Stale;                 ///< Some are there only by chance.
  bool Guarded;               ///< A predicate or a select decides.
};

class ValueGraph {
public:
  static constexpr unsigned MostProducers = 128;
  static constexpr NodeIndex Undefined{0}, Untold{1}, Anything{2};

  ValueGraph();

  NodeIndex add(const Node &New, ArrayRef<NodeIndex> Inputs = {});
  /// For a join that was added without any.
  void setInputs(NodeIndex Join, ArrayRef<NodeIndex> Inputs);

  IndexRange<NodeIndex> nodes() const { return Nodes.indices(); }
  const Node &operator[](NodeIndex Index) const { return Nodes[Index]; }
  ArrayRef<NodeIndex> inputs(NodeIndex Index) const {
    return ArrayRef(Edges).slice(Links[Index].FirstInput,
                                 Links[Index].NumInputs);
  }
  /// The node, without the selects that \p Known decides.
  NodeIndex given(NodeIndex Index, Condition Known) const;

  /// Solves it and all that it depends on. Every join must have its inputs.
  void solve(NodeIndex Root);
  Producers producers(NodeIndex Solved) const {
    const Link &Own = Links[Solved];
    assert(Own.Solved);
    return {ArrayRef(Sets).slice(Own.FirstLeaf, Own.NumLeaves), Own.Stale,
            Own.Guarded};
  }
  bool isSolved(NodeIndex Index) const { return Links[Index].Solved; }

private:
  struct Link {
    uint32_t FirstInput = 0, NumInputs = 0, FirstLeaf = 0;
    uint32_t Depth = 0; ///< Its place on the solver's stack, from 1.
    uint8_t NumLeaves = 0;
    bool Solved = false, Stale = false, Guarded = false;
  };

  void solveComponent(ArrayRef<NodeIndex> Members);

  IndexedVector<NodeIndex, Node> Nodes;
  IndexedVector<NodeIndex, Link> Links;
  std::vector<NodeIndex> Edges, Sets;
};

} // namespace mirfix
