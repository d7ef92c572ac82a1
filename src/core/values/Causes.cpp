#include "values/Causes.h"

using namespace llvm;

namespace mirfix {

/// Keep the search for each cause short.
constexpr size_t LongestWay = 512, MostContents = 64;

SmallVector<Link, 4> chainOf(const Snapshot &In, CellIndex Cell,
                             NodeIndex Value, NodeIndex Leaf) {
  const ValueGraph &Graph = In.Graph;
  SmallVector<NodeIndex, 16> Way{Value};
  SmallDenseSet<NodeIndex, 16> Seen{Value};
  while (!Way.empty() && Way.back() != Leaf && Seen.size() < LongestWay) {
    ArrayRef<NodeIndex> Inputs = Graph.inputs(Way.back());
    const NodeIndex *Next = find_if(Inputs, [&](NodeIndex Input) {
      return binary_search(Graph.producers(Input).Leaves, Leaf) &&
             Seen.insert(Input).second;
    });
    if (Next == Inputs.end())
      Way.pop_back();
    else
      Way.push_back(*Next);
  }
  SmallVector<Link, 4> Chain;
  for (NodeIndex Each : Way) {
    const Node &Own = Graph[Each];
    Cell = Own.Cell.isValid() ? Own.Cell : Cell;
    if (Own.Is != Node::Move)
      continue;
    Chain.push_back({Cell, Own.Instr, Own.From, Own.IsStray});
    if (!Own.From.isValid())
      return Chain;
    Cell = Own.From;
  }
  Chain.push_back({Cell, Graph[Leaf].Instr});
  return Chain;
}

std::optional<InstrIndex> strayStoreIn(ArrayRef<Link> Chain) {
  const Link *Found = find_if(Chain, std::mem_fn(&Link::IsStray));
  return Found == Chain.end() ? std::nullopt : std::optional(Found->Writer);
}

bool CauseFinder::everHolds(CellIndex Cell, NodeIndex Old) {
  const Snapshot &After = Same.After;
  const Node &Was = Same.Before.Graph[Old];
  if (Was.Is == Node::Entry &&
      Same.Before.Cells[Was.Cell].Name == After.Cells[Cell].Name)
    return true;
  if (Contents.empty()) {
    for (NodeIndex Each : After.Graph.nodes())
      if (const Node &Own = After.Graph[Each];
          Own.Is == Node::Result || Own.Is == Node::Move)
        Contents.emplace_back(Own.Cell, Each);
    sort(Contents);
  }
  // The old value was put there shortly before the culprit's, if at all.
  auto End = partition_point(
      Contents, [&](const auto &Each) { return Each.first <= Cell; });
  auto Begin = partition_point(
      Contents, [&](const auto &Each) { return Each.first < Cell; });
  OpIndex Partner =
      Was.Is == Node::Result ? Same.Pairs.Old[Was.Op].Partner : OpIndex();
  if (Partner.isValid())
    Begin = std::partition_point(Begin, End, [&](const auto &Each) {
      return After.Graph[Each.second].Instr < After.Ops[Partner].Instr;
    });
  return std::any_of(
      Begin, Begin + std::min<size_t>(End - Begin, MostContents),
      [&](const auto &Each) {
        NodeIndex Value = Each.second;
        while (!After.Graph.isSolved(Value) &&
               After.Graph.inputs(Value).size() == 1)
          Value = After.Graph.inputs(Value)[0];
        return After.Graph.isSolved(Value) &&
               any_of(After.Graph.producers(Value).Leaves,
                      [&](NodeIndex New) { return Same.areSame(Old, New); });
      });
}

void CauseFinder::add(const ReadPair &Reads, const Verdict &Given) {
  const Snapshot &Before = Same.Before, &After = Same.After;
  auto Was = chainOf(Before, Reads.Old.Cell, Reads.Old.Value, Given.Lost);
  auto Is = chainOf(After, Reads.New.Cell, Reads.New.Value, Given.Gained);
  auto WasUsed = [&](const Link &New) {
    return any_of(Was, [&](const Link &Old) {
      return Before.Cells[Old.Cell].Name == After.Cells[New.Cell].Name;
    });
  };
  size_t Shared = std::max<size_t>(find_if_not(Is, WasUsed) - Is.begin(), 1);
  std::optional<Link> Culprit;
  for (const Link &Each : ArrayRef(Is).take_front(Shared))
    if (Each.Writer.isValid() && After.Cells[Each.Cell].Unit.isValid() &&
        everHolds(Each.Cell, Given.Lost))
      Culprit = Each;

  // Without a culprit, the reads of one lost value have one cause.
  Site Read = After.siteOf(After.Ops[Reads.NewOp].Instr, Reads.New.Operand);
  const Node &Lost = Before.Graph[Given.Lost];
  std::pair<InstrIndex, NodeIndex> Cause =
      Culprit ? std::pair(Culprit->Writer, NodeIndex())
              : std::pair(Lost.Instr, Lost.Is == Node::Result
                                          ? ValueGraph::Undefined
                                          : Given.Lost);
  size_t Index =
      ByRead
          .try_emplace(Read,
                       ByCause.try_emplace(Cause, Changes.size()).first->second)
          .first->second;
  ByCause[Cause] = Index;
  if (Index == Changes.size())
    Changes.push_back({Culprit ? std::optional(Culprit->Writer) : std::nullopt,
                       {},
                       {},
                       Given.Lost,
                       Given.Gained,
                       !Same.survives(Given.Lost),
                       strayStoreIn(Is)});
  Change &Own = Changes[Index];
  if (Own.Reads.empty() || Own.Reads.back() != Read)
    Own.Reads.push_back(Read);
  UnitIndex Unit = After.Cells[Culprit ? Culprit->Cell : Reads.New.Cell].Unit;
  if (Own.Reads.size() == 1 && Own.Culprit.has_value() == Culprit.has_value() &&
      !is_contained(Own.Units, Unit))
    Own.Units.push_back(Unit);
}

} // namespace mirfix
