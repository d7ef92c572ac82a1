#include "values/ValueGraph.h"

using namespace llvm;

namespace mirfix {

ValueGraph::ValueGraph() {
  for (Node::Kind Kind : {Node::Undefined, Node::Untold, Node::Anything})
    add({Kind});
}

NodeIndex ValueGraph::add(const Node &New, ArrayRef<NodeIndex> Inputs) {
  NodeIndex Index = Nodes.next();
  Nodes.push_back(New);
  Links.emplace_back();
  if (New.isLeaf()) {
    Links[Index] = {
        .FirstLeaf = uint32_t(Sets.size()), .NumLeaves = 1, .Solved = true};
    Sets.push_back(Index);
  } else {
    setInputs(Index, Inputs);
  }
  return Index;
}

void ValueGraph::setInputs(NodeIndex Join, ArrayRef<NodeIndex> Inputs) {
  assert(!Links[Join].Solved && !Links[Join].NumInputs);
  Links[Join].FirstInput = Edges.size();
  Links[Join].NumInputs = Inputs.size();
  append_range(Edges, Inputs);
}

NodeIndex ValueGraph::given(NodeIndex Index, Condition Known) const {
  while (Known && Nodes[Index].Is == Node::Select &&
         (Nodes[Index].RunsIf == Known || Nodes[Index].RunsIf.excludes(Known)))
    Index = inputs(Index)[Nodes[Index].RunsIf != Known];
  return Index;
}

void ValueGraph::solveComponent(ArrayRef<NodeIndex> Members) {
  Link Largest;
  bool Stale = false, Guarded = false;
  SmallVector<NodeIndex, 16> Union, Merged;
  for (NodeIndex Member : Members) {
    Stale |= Nodes[Member].Is == Node::Stale;
    Guarded |= Nodes[Member].Is == Node::Select;
    for (NodeIndex Input : inputs(Member)) {
      const Link &Theirs = Links[Input];
      if (!Theirs.Solved)
        continue;
      Stale |= Theirs.Stale;
      Guarded |= Theirs.Guarded;
      if (Union.size() > MostProducers ||
          (Largest.NumLeaves && Theirs.FirstLeaf == Largest.FirstLeaf))
        continue;
      ArrayRef<NodeIndex> More = producers(Input).Leaves;
      Merged.clear();
      std::set_union(Union.begin(), Union.end(), More.begin(), More.end(),
                     std::back_inserter(Merged));
      std::swap(Union, Merged);
      if (Theirs.NumLeaves > Largest.NumLeaves)
        Largest = Theirs;
    }
  }
  if (Union.empty() || Union.size() > MostProducers) {
    Largest = Links[Union.empty() ? Undefined : Untold];
  } else if (Union.size() > Largest.NumLeaves) {
    Largest.FirstLeaf = Sets.size();
    Largest.NumLeaves = Union.size();
    append_range(Sets, Union);
  }
  for (NodeIndex Member : Members) {
    Link &Own = Links[Member];
    Own = {Own.FirstInput,
           Own.NumInputs,
           Largest.FirstLeaf,
           0,
           Largest.NumLeaves,
           /*Solved=*/true,
           Stale,
           Guarded};
  }
}

/// Gabow's path-based search for components, without recursion.
void ValueGraph::solve(NodeIndex Root) {
  if (Links[Root].Solved)
    return;
  SmallVector<std::pair<NodeIndex, unsigned>, 16> Path;
  SmallVector<NodeIndex, 16> Open;
  SmallVector<uint32_t, 16> Boundaries;
  auto Enter = [&](NodeIndex Next) {
    Open.push_back(Next);
    Boundaries.push_back(Links[Next].Depth = Open.size());
    Path.emplace_back(Next, 0);
  };
  Enter(Root);
  while (!Path.empty()) {
    auto &[Here, Visited] = Path.back();
    if (Visited != Links[Here].NumInputs) {
      NodeIndex Next = inputs(Here)[Visited++];
      if (!Links[Next].Solved && !Links[Next].Depth)
        Enter(Next);
      else if (!Links[Next].Solved)
        while (Boundaries.back() > Links[Next].Depth)
          Boundaries.pop_back();
      continue;
    }
    if (Boundaries.back() == Links[Here].Depth) {
      size_t First = Boundaries.pop_back_val() - 1;
      solveComponent(ArrayRef(Open).drop_front(First));
      Open.truncate(First);
    }
    Path.pop_back();
  }
}

} // namespace mirfix
