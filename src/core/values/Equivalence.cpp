#include "values/Equivalence.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace mirfix {

constexpr unsigned MostLevels = 6;
/// These keep a function that is full of look-alikes linear.
constexpr unsigned MostSteps = 256, MostLookAlikes = 12;

bool anyInput(const Snapshot &In, NodeIndex Leaf, unsigned Levels,
              function_ref<bool(NodeIndex)> IsWanted) {
  SmallSetVector<NodeIndex, 16> Seen;
  Seen.insert(Leaf);
  for (size_t Next = 0; Levels && Seen.size() < MostSteps; --Levels)
    for (size_t End = Seen.size(); Next != End; ++Next)
      if (const Node &Own = In.Graph[Seen[Next]]; Own.Is == Node::Result)
        for (const WordRead &Read : In.readsOf(Own.Op))
          for (NodeIndex Input : In.producers(Read).Leaves)
            if (Seen.insert(Input) && IsWanted(Input))
              return true;
  return false;
}

bool Equivalence::areSame(NodeIndex Old, NodeIndex New, unsigned Level) {
  const Node &Was = Before.Graph[Old], &Is = After.Graph[New];
  if (Was.Literal && Is.Literal)
    return Was.Literal == Is.Literal;
  if (Was.Is != Is.Is)
    return false;
  if (Was.Is == Node::Entry)
    return Was.Position == Is.Position &&
           Before.Cells[Was.Cell].Name == After.Cells[Is.Cell].Name;
  if (Was.Is != Node::Result)
    return false;
  const Pairing &Own = Pairs.New[Is.Op];
  if (Own.Partner == Was.Op && Own.IsExact)
    return Was.Position == Is.Position;
  if (!Level)
    Steps = 0;
  return isRewritten(Was, Is) || (Was.Position == Is.Position &&
                                  areSameOperation(Was.Op, Is.Op, Level));
}

/// A pass that takes scratch in the midst of what it rewrites leaves a result
/// that nothing reads.
bool Equivalence::overwritesUnread(const Node &Is) {
  if (!Unread) {
    IndexSet<NodeIndex> IsRead(After.Graph.nodes().size());
    for (const WordRead &Read : After.Reads)
      for (NodeIndex Leaf : After.producers(Read).Leaves)
        IsRead.insert(Leaf);
    Unread.emplace();
    for (NodeIndex Each : After.Graph.nodes())
      if (const Node &Own = After.Graph[Each];
          Own.Is == Node::Result && !IsRead.contains(Each))
        Unread->insert({Pairs.New[Own.Op].Hunk, Own.Cell});
  }
  return Unread->contains({Pairs.New[Is.Op].Hunk, Is.Cell});
}

bool Equivalence::isRewritten(const Node &Was, const Node &Is) {
  const Pairing &Old = Pairs.Old[Was.Op], &New = Pairs.New[Is.Op];
  if (Old.IsExact || New.IsExact)
    return false;
  bool SameCell = Before.Cells[Was.Cell].Name == After.Cells[Is.Cell].Name;
  const Operation &A = Before.Ops[Was.Op], &B = After.Ops[Is.Op];
  bool MayBeRenamed = A.Opcode == B.Opcode || Before.Cells[Was.Cell].IsVirtual;
  if (New.Partner == Was.Op)
    return SameCell || (Was.Position == Is.Position &&
                        A.WrittenCells != B.WrittenCells && MayBeRenamed);
  if (!SameCell)
    return false;
  if (Before.IsSSA && After.IsSSA && After.Cells[Is.Cell].IsVirtual)
    return true;
  return Old.Hunk && Old.Hunk == New.Hunk &&
         !(Old.Partner.isValid() && New.Partner.isValid()) &&
         !overwritesUnread(Is);
}

bool Equivalence::overlap(const WordRead &Old, const WordRead &New,
                          unsigned Level) {
  Producers Were = Before.producers(Old), Are = After.producers(New);
  auto IsVague = [](const Snapshot &In, const Producers &Set) {
    return Set.Stale || any_of(Set.Leaves, [&](NodeIndex Leaf) {
             return In.Graph[Leaf].Is != Node::Result &&
                    In.Graph[Leaf].Is != Node::Entry;
           });
  };
  return IsVague(Before, Were) || IsVague(After, Are) ||
         any_of(Were.Leaves, [&](NodeIndex Was) {
           return any_of(Are.Leaves, [&](NodeIndex Is) {
             return areSame(Was, Is, Level + 1);
           });
         });
}

bool Equivalence::areSameOperation(OpIndex Old, OpIndex New, unsigned Level) {
  const Operation &Was = Before.Ops[Old], &Is = After.Ops[New];
  if (Was.shape() != Is.shape())
    return false;
  // Two calls in a row return two values, whatever their arguments.
  OpIndex Other = Pairs.New[New].Partner;
  if (Was.Ordered && Pairs.Old[Old].IsExact && Other.isValid() &&
      Before.Ops[Other].Block == Was.Block)
    return false;
  if (Level == MostLevels || ++Steps > MostSteps)
    return true;
  // Around a loop the answer rests on itself.
  if (auto [Answer, IsNew] = Known.try_emplace({Old, New}, true); !IsNew)
    return Answer->second;
  bool Agree = all_of(After.readsOf(New), [&](const WordRead &Read) {
    auto IsCounterpart = [&](const WordRead &Each) {
      return Each.Position == Read.Position ||
             (Is.Commutes &&
              uint16_t(Each.Position) == uint16_t(Read.Position));
    };
    auto Candidates = make_filter_range(Before.readsOf(Old), IsCounterpart);
    return Candidates.empty() || any_of(Candidates, [&](const WordRead &Each) {
             return overlap(Each, Read, Level);
           });
  });
  return Known[{Old, New}] = Agree;
}

ArrayRef<std::pair<uint64_t, OpIndex>>
Equivalence::find(const Snapshot &In, OpsByHash &Index, uint64_t Hash) {
  if (Index.empty()) {
    for (OpIndex Op : In.Ops.indices())
      for (unsigned Level : {0, 1, 3})
        Index.emplace_back(mix(In.Ops[Op].Hashes[Level], Level), Op);
    std::sort(Index.begin(), Index.end());
  }
  auto First = partition_point(
      Index, [&](const auto &Each) { return Each.first < Hash; });
  return ArrayRef(Index)
      .drop_front(First - Index.begin())
      .take_front(MostLookAlikes)
      .take_while([&](const auto &Each) { return Each.first == Hash; });
}

SmallVector<OpIndex> Equivalence::lookAlikes(OpIndex New) {
  SmallVector<OpIndex> Found;
  for (unsigned Level : {3, 1, 0})
    for (OpIndex Old : make_second_range(
             find(Before, OldByHash, mix(After.Ops[New].Hashes[Level], Level))))
      if (!is_contained(Found, Old))
        Found.push_back(Old);
  return Found;
}

static bool anyResult(const Snapshot &In, OpIndex Op,
                      function_ref<bool(NodeIndex)> IsWanted) {
  return Op.isValid() && any_of(In.Ops[Op].Results, [&](NodeIndex Each) {
           return In.Graph[Each].Is == Node::Result && IsWanted(Each);
         });
}

bool Equivalence::survives(NodeIndex Old) {
  const Node &Was = Before.Graph[Old];
  auto Gives = [&](OpIndex Op) {
    return anyResult(After, Op,
                     [&](NodeIndex New) { return areSame(Old, New); });
  };
  return Was.Is != Node::Result || Gives(Pairs.Old[Was.Op].Partner) ||
         any_of(make_second_range(find(After, NewByHash,
                                       mix(Before.Ops[Was.Op].Hashes[3], 3))),
                [&](OpIndex Copy) {
                  return !Pairs.New[Copy].Partner.isValid() && Gives(Copy);
                });
}

bool Equivalence::existed(NodeIndex New) {
  const Node &Is = After.Graph[New];
  auto Gave = [&](OpIndex Op) {
    return anyResult(Before, Op,
                     [&](NodeIndex Old) { return areSame(Old, New); });
  };
  return Is.Is != Node::Result || Gave(Pairs.New[Is.Op].Partner) ||
         any_of(lookAlikes(Is.Op), Gave);
}

} // namespace mirfix
