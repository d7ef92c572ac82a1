#include "diagnose/Tracer.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

Tracer::Tracer(Analyses &Facts)
    : Facts(Facts), G(Facts.effects()), Expected(G.events().size()),
      Passed(G.events().size()), Empty(G.events().size()) {}

void Tracer::expect(ArrayRef<EventIndex> Uses) {
  for (EventIndex Use : Uses)
    Expected.insert(Use);
  AfterReads.clear();
}

void Tracer::noteEmpty(ArrayRef<EventIndex> Uses) {
  for (EventIndex Use : Uses)
    Empty.insert(Use);
}

bool Tracer::liesWithExpectedRead(EventIndex Use) {
  UnitIndex Unit = G[Use].Unit;
  auto Earlier = reverse(Facts.histories().before(Unit, G.before(Use)));
  auto Stop = find_if(Earlier, [&](EventIndex Index) {
    return Expected.contains(Index) || !G[Index].isUse();
  });
  if (Stop != Earlier.end() && Expected.contains(*Stop))
    return true;

  // Past a pass-through the read may be far away. It must not be missed:
  // 'undef' here would turn that into a placeholder, and hide the read's own
  // fault.
  Worklist Work(G.before(Use));
  bool IsPassedOn = false;
  while (std::optional<Point> Here = Work.pop()) {
    ArrayRef<EventIndex> Later = Facts.histories().after(Unit, *Here);
    const EventIndex *Next = find_if(Later, [&](EventIndex Index) {
      IsPassedOn |= G[Index].Does == Event::PassThrough;
      return Expected.contains(Index) || G[Index].changesValue() ||
             (!IsPassedOn && G[Index].Does == Event::Kill);
    });
    if (Next != Later.end() && Expected.contains(*Next))
      return true;
    if (Next == Later.end() && IsPassedOn)
      for (BlockIndex Succ : G.block(Here->Block).Succs)
        Work.push(G.top(Succ));
  }
  return false;
}

Point Tracer::beforeEmptyUses(UnitIndex Unit, Point At) {
  for (EventIndex Index : reverse(Facts.histories().before(Unit, At))) {
    if (G[Index].endsLife() || G[Index].changesValue())
      break;
    if (Empty.contains(Index))
      At.Position = Index;
  }
  return At;
}

/// The blocks that list the unit all the way from a read that will be repaired.
const DenseSet<BlockIndex> &Tracer::blocksAfterReads(UnitIndex Unit) {
  auto [Known, IsNew] = AfterReads.try_emplace(Unit);
  DenseSet<BlockIndex> &Reached = Known->second;
  if (!IsNew || G.isVirtual(Unit))
    return Reached;
  SmallVector<Point> Work;
  for (EventIndex Index : Facts.histories().of(Unit))
    if (Expected.contains(Index))
      Work.push_back(G.before(Index));
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    ArrayRef<EventIndex> Later = Facts.histories().after(Unit, Here);
    if (any_of(Later, [&](EventIndex Index) {
          return G[Index].endsLife() || G[Index].startsLife() ||
                 (Index != Here.Position && Expected.contains(Index));
        }))
      continue;
    for (BlockIndex Succ : G.block(Here.Block).Succs)
      if (G.isListed(Succ, Unit) && Reached.insert(Succ).second)
        Work.push_back(G.top(Succ));
  }
  return Reached;
}

/// One placeholder serves all the reads that follow it.
bool Tracer::isProvidedByEarlierRead(UnitIndex Unit, Point At) {
  for (EventIndex Index : reverse(Facts.histories().before(Unit, At))) {
    if (Expected.contains(Index))
      return true;
    if (G[Index].endsLife())
      return false;
  }
  return blocksAfterReads(Unit).contains(At.Block);
}

bool Tracer::hasSomething(UnitIndex Unit, Point At) {
  return Facts.definedness().at(Unit, At).exists() ||
         isProvidedByEarlierRead(Unit, At);
}

/// Returns whether it reaches the top of the block.
bool Tracer::scanBack(UnitIndex Unit, Point From, Trace &Result) {
  for (EventIndex Index : reverse(Facts.histories().before(Unit, From))) {
    const Event &E = G[Index];
    if (Expected.contains(Index)) {
      Result.Joins.push_back(Index);
      return false;
    }
    if (E.Does == Event::Clobber || Passed.contains(Index) ||
        (E.isUse() && !Facts.declared().isBroken(Index)))
      return false;
    Passed.insert(Index);
    if (E.endsLife())
      Result.Found.Flags.push_back(Index);
    if (E.replacesValue())
      return false;
  }
  return true;
}

void Tracer::walk(EventIndex Use, bool Demands, Trace &Result) {
  assert(G[Use].isUse());
  UnitIndex Unit = G[Use].Unit;
  Point Start = G.before(Use);
  auto AddGap = [&](Point At) {
    UnitList &Gap = Result.Found.Gaps[beforeEmptyUses(Unit, At)];
    if (!is_contained(Gap, Unit))
      Gap.push_back(Unit);
  };
  // A block that lists the unit expects it from its predecessors.
  auto ComesFromAbove = [&] {
    return !G.isVirtual(Unit) && G.isListed(Start.Block, Unit) &&
           all_of(reverse(Facts.histories().before(Unit, Start)),
                  [&](EventIndex Index) { return G[Index].isUse(); });
  };
  if (!hasSomething(Unit, Start) && !ComesFromAbove())
    return AddGap(Start);

  SmallVector<Point> Work{Start};
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    BlockIndex Block = Here.Block;
    bool Listed = G.isListed(Block, Unit);
    if (!scanBack(Unit, Here, Result) ||
        Facts.declared().arrives(Block, Unit) || (Listed && !Demands))
      continue;
    if (!PassedTops.insert({Block, Unit}).second)
      continue;
    if (Block == EntryBlock && !G.isSupplied(Block, Unit))
      Result.Found.Unfillable |= Demands;
    else if (!Listed)
      Result.Found.Unlisted[Block].push_back(Unit);

    G.forEachEntry(Block, Unit, [&](Point Exit) {
      Result.Toward.try_emplace(Exit.Block, Block);
      if (hasSomething(Unit, Exit))
        Work.push_back(Exit);
      else if (Demands)
        AddGap(Exit);
    });
  }
}

} // namespace mirfix
