#include "values/Judge.h"

using namespace llvm;

namespace mirfix {

/// How far apart two values may be and still be taken for relatives.
constexpr unsigned KinshipLevels = 4;

static bool has(const Producers &Set, NodeIndex Leaf) {
  return is_contained(Set.Leaves, Leaf);
}

static bool mayBeNothing(const Snapshot &In, const Producers &Set) {
  return Set.Stale || any_of(Set.Leaves, [&](NodeIndex Leaf) {
           return In.Graph[Leaf].isNothing();
         });
}

std::pair<Judge::Leaves, Judge::Leaves>
Judge::difference(const Producers &Were, const Producers &Are) {
  Leaves Lost, Gained;
  SmallVector<bool, 16> IsKnown(Are.Leaves.size());
  // Sets are mostly in the same order, so the search starts where it last
  // ended.
  size_t Next = 0;
  for (NodeIndex Was : Were.Leaves) {
    size_t Tried = 0;
    while (Tried != Are.Leaves.size() &&
           !Same.areSame(Was, Are.Leaves[Next % Are.Leaves.size()]))
      ++Tried, ++Next;
    if (Tried != Are.Leaves.size())
      IsKnown[Next++ % Are.Leaves.size()] = true;
    else if (!Before.Graph[Was].isNothing())
      Lost.push_back(Was);
  }
  for (auto [Is, Known] : zip(Are.Leaves, IsKnown))
    if (!Known && none_of(Were.Leaves, [&, Is = Is](NodeIndex Was) {
          return Same.areSame(Was, Is);
        }))
      Gained.push_back(Is);
  return {Lost, Gained};
}

bool Judge::areSame(const WordRead &Old, const WordRead &New) {
  Producers Were = Before.producers(Old), Are = After.producers(New);
  if (Were.Leaves.size() == 1 && Are.Leaves.size() == 1 &&
      Same.areSame(Were.Leaves[0], Are.Leaves[0]))
    return true;
  if (has(Were, ValueGraph::Anything) || has(Are, ValueGraph::Anything))
    return true;
  auto [Lost, Gained] = difference(Were, Are);
  return Lost.empty() && (Gained.empty() || mayBeNothing(Before, Were));
}

bool Judge::isCovered(const WordRead &New, ArrayRef<const WordRead *> Old) {
  return all_of(After.producers(New).Leaves, [&](NodeIndex Is) {
    return any_of(Old, [&](const WordRead *Read) {
      return any_of(Before.producers(*Read).Leaves, [&](NodeIndex Was) {
        return Same.areSame(Was, Is) ||
               (Before.Graph[Was].isNothing() && After.Graph[Is].isNothing());
      });
    });
  });
}

/// The same on both sides for a producer that has a partner.
uint64_t Judge::identityOf(const Snapshot &In, NodeIndex Leaf) const {
  const Node &Own = In.Graph[Leaf];
  if (Own.Literal)
    return mix(1, *Own.Literal);
  if (Own.Is != Node::Result)
    return mix(2, Own.Is == Node::Entry ? In.Cells[Own.Cell].Name + 1 : 0);
  bool IsOld = &In == &Before;
  const Pairing &Pair = (IsOld ? Same.Pairs.Old : Same.Pairs.New)[Own.Op];
  if (!IsOld && !Pair.Partner.isValid())
    return mix(3, Leaf.number());
  return mix(mix(4, (IsOld ? Own.Op : Pair.Partner).number()),
             Pair.IsExact ? Own.Position : In.Cells[Own.Cell].Name);
}

/// Readers that a wrong pairing could have mixed up share one.
uint64_t Judge::signatureOf(const Snapshot &In, OpIndex Op,
                            const WordRead &Read) const {
  return In.Ops[Op].Branches
             ? 0
             : mix(In.Ops[Op].shape(), In.Ops[Op].Commutes ? 0 : Read.Position);
}

void Judge::countReaders() {
  if (std::exchange(Counted, true))
    return;
  for (const Snapshot *In : {&Before, &After}) {
    bool IsOld = In == &Before;
    for (OpIndex Op : In->Ops.indices()) {
      const Pairing &Pair = (IsOld ? Same.Pairs.Old : Same.Pairs.New)[Op];
      for (const WordRead &Read : In->readsOf(Op)) {
        for (NodeIndex Leaf : In->producers(Read).Leaves) {
          uint64_t Own = identityOf(*In, Leaf);
          Readers[mix(Own, signatureOf(*In, Op, Read)) >> 1] += IsOld ? -1 : 1;
          if (!Pair.IsExact)
            Readers[Own >> 1] += IsOld ? -1 : 1;
          if (In->Ops[Op].Compares || In->Ops[Op].Branches)
            Tested.insert(Own >> 1);
          if (!IsOld && !Pair.IsExact)
            (In->Ops[Op].Stores && !Pair.Partner.isValid() ? PutAway
                                                           : FeedsNewCode)
                .insert(Own >> 1);
        }
      }
    }
  }
}

int Judge::readersGained(const ReadPair &Reads, const Snapshot &In,
                         NodeIndex Leaf) {
  uint64_t Own = identityOf(In, Leaf);
  return Readers.lookup(
      (Same.Pairs.New[Reads.NewOp].IsExact
           ? mix(Own, signatureOf(After, Reads.NewOp, Reads.New))
           : Own) >>
      1);
}

bool Judge::isConstant(NodeIndex Old) const {
  const Node &Own = Before.Graph[Old];
  return Own.Literal ||
         (Own.Is == Node::Result && Before.Ops[Own.Op].Reads.empty() &&
          !Before.Ops[Own.Op].Loads && !Before.Ops[Own.Op].Ordered);
}

/// One is made from the other, or both from the same.
bool Judge::areRelated(NodeIndex Lost, NodeIndex Gained) {
  auto Feeds = [&](NodeIndex Old, unsigned Levels) {
    return anyInput(After, Gained, Levels,
                    [&](NodeIndex New) { return Same.areSame(Old, New); });
  };
  return Feeds(Lost, KinshipLevels) ||
         anyInput(Before, Lost, KinshipLevels, [&](NodeIndex Old) {
           return Same.areSame(Old, Gained) || Feeds(Old, 2);
         });
}

bool Judge::isScratch(const ReadPair &Reads, NodeIndex Lost, NodeIndex Gained) {
  const Node &Is = After.Graph[Gained];
  const Operation &Def = After.Ops[Is.Op];
  uint64_t Cell = After.Cells[Is.Cell].Name,
           Own = identityOf(After, Gained) >> 1;
  bool Overwrites = Cell == Before.Cells[Reads.Old.Cell].Name ||
                    Cell == Before.Cells[Before.Graph[Lost].Cell].Name ||
                    !After.Cells[Is.Cell].IsVirtual;
  bool MayBringItBack =
      Def.Reloads ||
      (Def.Loads && PutAway.contains(identityOf(Before, Lost) >> 1));
  if (!Same.survives(Lost) || !Overwrites || MayBringItBack ||
      (Before.IsSSA && After.Cells[Is.Cell].IsVirtual))
    return false;
  // Another way to make the same constant is no scratch.
  if (isConstant(Lost) && Def.Reads.empty() &&
      !(Is.Literal && Before.Graph[Lost].Literal) &&
      !FeedsNewCode.contains(Own))
    return false;
  auto IsLost = [&](NodeIndex New) {
    return New == ValueGraph::Untold ||
           any_of(Before.producers(Reads.Old).Leaves,
                  [&](NodeIndex Old) { return Same.areSame(Old, New); });
  };
  if (After.producers(Reads.New).Stale ||
      !anyInput(After, Gained, 2 * KinshipLevels, IsLost))
    return true;
  // If the producer has changed too, the two may do its work together.
  const Node &Was = Before.Graph[Lost];
  OpIndex Producer = Was.Is == Node::Result ? Was.Op : Reads.OldOp;
  const Pairing &Kept = Same.Pairs.Old[Producer];
  return Same.Pairs.New[Reads.NewOp].IsExact && FeedsNewCode.contains(Own) &&
         !Def.Loads && !Def.Stores && anyInput(After, Gained, 1, IsLost) &&
         Kept.IsExact &&
         Before.Ops[Producer].ReadCells == After.Ops[Kept.Partner].ReadCells;
}

/// Whether the pairing of rewritten producers is too weak to tell them apart.
bool Judge::mayBeMixedUp(const Node &Was, const Node &Is) const {
  auto IsFarOff = [](const Node &Own, const auto &Side, const auto &Other) {
    return Own.Is == Node::Result && !Side[Own.Op].IsExact &&
           Side[Own.Op].Partner.isValid() &&
           (!Side[Own.Op].Hunk ||
            Side[Own.Op].Hunk != Other[Side[Own.Op].Partner].Hunk);
  };
  if (IsFarOff(Was, Same.Pairs.Old, Same.Pairs.New) ||
      IsFarOff(Is, Same.Pairs.New, Same.Pairs.Old))
    return true;
  // Look-alikes are hard to follow once blocks are merged or duplicated, or one
  // of them is computed anew where it is needed.
  if (Was.Is == Node::Result && Is.Is == Node::Result &&
      Was.Position == Is.Position) {
    const Operation &Old = Before.Ops[Was.Op], &New = After.Ops[Is.Op];
    bool IsInPlace = After.HasVirtual && Before.Cells[Was.Cell].IsVirtual &&
                     !After.Cells[Is.Cell].IsVirtual;
    if ((Before.Paths != After.Paths && Old.shape() == New.shape()) ||
        (IsInPlace && Old.Opcode == New.Opcode))
      return true;
  }
  // A look-alike elsewhere may have taken the place of one that was rewritten.
  OpIndex Partner =
      Was.Is == Node::Result ? Same.Pairs.Old[Was.Op].Partner : OpIndex();
  if (Partner.isValid() && Is.Is == Node::Result &&
      !Same.Pairs.New[Is.Op].IsExact &&
      (!Same.Pairs.New[Partner].IsPlaced ||
       (!Before.HasVirtual &&
        Before.Ops[Was.Op].WrittenCells != After.Ops[Partner].WrittenCells)))
    return true;
  if (Was.Is != Node::Result || Is.Is != Node::Result || Is.Literal ||
      Before.Cells[Was.Cell].Name != After.Cells[Is.Cell].Name)
    return false;
  // The same register's def may have been rewritten where it stood.
  const Operation &Old = Before.Ops[Was.Op], &New = After.Ops[Is.Op];
  bool WasKept = Same.Pairs.Old[Was.Op].IsExact,
       IsKept = Same.Pairs.New[Is.Op].IsExact;
  bool SameInputs = Old.ReadCells == New.ReadCells && Old.Loads == New.Loads;
  return After.Cells[Is.Cell].IsVirtual
             ? SameInputs ||
                   (!IsKept && Same.Pairs.New[Is.Op].Partner.isValid())
             : SameInputs && !WasKept && !IsKept;
}

bool Judge::isChange(const ReadPair &Reads, NodeIndex Lost, NodeIndex Gained) {
  const Node &Was = Before.Graph[Lost], &Is = After.Graph[Gained];
  if (Is.isNothing() ||
      (Is.Is == Node::Entry && After.producers(Reads.New).Stale))
    return true;
  if (mayBeMixedUp(Was, Is))
    return false;
  if (!Same.existed(Gained))
    return isScratch(Reads, Lost, Gained);
  // Look-alikes may have been paired crosswise further up, and a reader with
  // other constants may make up for another input.
  if ((Was.Is == Node::Result && Is.Is == Node::Result && !Was.Literal &&
       Was.Position == Is.Position &&
       Before.Ops[Was.Op].Hashes.back() == After.Ops[Is.Op].Hashes.back() &&
       !Before.Ops[Was.Op].Ordered) ||
      (!Same.Pairs.New[Reads.NewOp].IsExact && areRelated(Lost, Gained)))
    return false;
  if (readersGained(Reads, After, Gained) <= 0 &&
      (Is.Is != Node::Result || Same.Pairs.New[Is.Op].Partner.isValid()))
    return false;
  if (Was.Literal && Is.Literal)
    return true;
  // After a compare the register may be known to hold the constant.
  bool Survives = Same.survives(Lost);
  if (isConstant(Lost) &&
      (Before.IsSSA ||
       (!Survives && Tested.contains(identityOf(After, Gained) >> 1))))
    return false;
  if (Survives && !Before.IsSSA)
    return true;
  bool IsPaired = Is.Is != Node::Result || Same.Pairs.New[Is.Op].IsExact;
  return IsPaired && !areRelated(Lost, Gained) &&
         !(Before.IsSSA && Is.Literal) &&
         (Survives || (!Before.IsSSA && !Before.Ops[Was.Op].Loads));
}

static uint64_t placeOf(const Operation &Op) {
  return uint64_t(Op.Block.number()) << 32 | Op.Opcode;
}

static uint64_t registersOf(const Operation &Op) {
  return mix(Op.ReadCells, Op.WrittenCells) >> 1;
}

Judge::Judge(Equivalence &Same)
    : Same(Same), Before(Same.Before), After(Same.After) {
  for (OpIndex Op : After.Ops.indices())
    if (!Same.Pairs.New[Op].IsExact)
      Rewritten.insert(placeOf(After.Ops[Op]));
  for (OpIndex Op : Before.Ops.indices())
    if (OpIndex Partner = Same.Pairs.Old[Op].Partner;
        !Partner.isValid() ||
        After.Ops[Partner].ReadCells != Before.Ops[Op].ReadCells)
      Vacated.insert(registersOf(Before.Ops[Op]));
}

bool Judge::isSurePair(const ReadPair &Reads) const {
  const Pairing &Own = Same.Pairs.New[Reads.NewOp];
  const Operation &Was = Before.Ops[Reads.OldOp], &Is = After.Ops[Reads.NewOp];
  bool SameReads = Was.ReadCells == Is.ReadCells,
       SameWrites = Was.WrittenCells == Is.WrittenCells;
  if (Before.IsSSA || !Before.HasVirtual) {
    // Only allocation gives a reader with a fault another result too.
    if (!SameWrites)
      return false;
    // One that the pass rewrote may have taken on a neighbour's shape.
    if (!SameReads &&
        (Was.Reads.size() != Is.Reads.size() ||
         Rewritten.contains(placeOf(Is)) || Vacated.contains(registersOf(Is))))
      return false;
  }

  return Own.IsExact || (Own.Partner == Reads.OldOp &&
                         Was.Opcode == Is.Opcode && SameReads && SameWrites)
             ? Own.IsPlaced
             : Own.Hunk && Own.Hunk == Same.Pairs.Old[Reads.OldOp].Hunk;
}

Verdict Judge::judge(const ReadPair &Reads) {
  Producers Were = Before.producers(Reads.Old),
            Are = After.producers(Reads.New);
  auto [Lost, Gained] = difference(Were, Are);
  Verdict Unknown{Verdict::Unknown};
  const NodeIndex *NewDef =
      find_if(Gained, [&](NodeIndex Is) { return !Same.existed(Is); });
  if (NewDef != Gained.end())
    Unknown = {Verdict::Unknown, {}, *NewDef, /*GainedNewDef=*/true};
  if (Were.Stale || has(Were, ValueGraph::Untold) ||
      has(Are, ValueGraph::Untold) || Before.IsGeneric || !isSurePair(Reads))
    return Unknown;

  countReaders();
  Leaves Expected =
      to_vector<4>(make_filter_range(Were.Leaves, [&](NodeIndex Was) {
        return !Before.Graph[Was].isNothing();
      }));
  bool Overlap = Lost.size() != Expected.size();
  bool PathsDiffer =
      Before.Paths != After.Paths ||
      ((Were.Guarded || Are.Guarded) &&
       (Lost.empty() || Gained.empty() || Before.Guards != After.Guards));
  const NodeIndex *Dropped = find_if(Lost, [&](NodeIndex Was) {
    return readersGained(Reads, Before, Was) < 0;
  });
  auto Survives = [&](NodeIndex Was) { return Same.survives(Was); };
  if (Lost.empty() ? Expected.empty() || !all_of(Expected, Survives)
                   : Dropped == Lost.end())
    return Unknown;
  NodeIndex Was = Lost.empty() ? Expected.front() : *Dropped;
  // A path that lost its producer now brings one of the others.

  if (Gained.empty() && !PathsDiffer && !Before.IsSSA &&
      (Before.Graph[Was].Is != Node::Result ||
       Same.Pairs.Old[Before.Graph[Was].Op].IsExact) &&
      !isConstant(Was))
    return {Verdict::Changed, Was, Are.Leaves.front()};
  bool HadDeletedConstant = any_of(Expected, [&](NodeIndex Old) {
    return Before.Graph[Old].Literal &&
           !Same.Pairs.Old[Before.Graph[Old].Op].Partner.isValid();
  });
  for (NodeIndex Is : Gained) {
    const Node &Own = After.Graph[Is];
    bool IsSureDef =
        !Same.existed(Is) && !After.Ops[Own.Op].Predicated && !Are.Guarded;
    if ((Overlap && PathsDiffer && !IsSureDef) ||
        (Own.isNothing() && mayBeNothing(Before, Were) &&
         Are.Leaves.size() > 1))
      continue;
    // On one path a compare may have shown it to be the constant that is gone.
    if (HadDeletedConstant && Tested.contains(identityOf(After, Is) >> 1))
      continue;
    if (isChange(Reads, Was, Is))
      return {Verdict::Changed, Was, Is};
  }
  return Unknown;
}

} // namespace mirfix
