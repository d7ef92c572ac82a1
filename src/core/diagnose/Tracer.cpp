#include "diagnose/Tracer.h"

using namespace llvm;

namespace mirfix {

Tracer::Tracer(Analyses &Facts)
    : Facts(Facts), G(Facts.effects()), Expected(G.events().size()),
      Passed(G.events().size()), Empty(G.events().size()) {}

void Tracer::expect(ArrayRef<EventIndex> Uses) {
  for (EventIndex Use : Uses)
    Expected.insert(Use);
  AfterReads.clear();
  BeforeReads.clear();
  Marked.clear();
}

void Tracer::noteEmpty(ArrayRef<EventIndex> Uses) {
  for (EventIndex Use : Uses)
    Empty.insert(Use);
  Marked.clear();
}

unsigned Tracer::marksOf(EventIndex Index) const {
  const Event &E = G[Index];
  return Expected.contains(Index) * IsExpected |
         Empty.contains(Index) * IsEmpty | !E.isUse() * IsNoUse |
         E.endsLife() * EndsLife | E.changesValue() * ChangesValue |
         (E.Does == Event::Kill) * Kills |
         (E.Does == Event::PassThrough) * PassesOn;
}

ArrayRef<EventIndex> Tracer::marked(UnitIndex Unit, unsigned Marks) {
  auto [Known, IsNew] = Marked.try_emplace({Unit, Marks});
  if (IsNew)
    copy_if(Facts.histories().of(Unit), std::back_inserter(Known->second),
            [&](EventIndex Index) { return marksOf(Index) & Marks; });
  return Known->second;
}

std::optional<EventIndex> Tracer::last(UnitIndex Unit, Point At,
                                       unsigned Marks) {
  ArrayRef<EventIndex> Earlier = Histories::slice(
      marked(Unit, Marks), {G.top(At.Block).Position, At.Position});
  return Earlier.empty() ? std::nullopt : std::optional(Earlier.back());
}

std::optional<EventIndex> Tracer::next(UnitIndex Unit, Point At,
                                       unsigned Marks) {
  ArrayRef<EventIndex> Later = Histories::slice(
      marked(Unit, Marks), {At.Position, G.bottom(At.Block).Position});
  return Later.empty() ? std::nullopt : std::optional(Later.front());
}

/// The blocks from whose top some path leads to an expected read, with the
/// value unchanged.
const DenseSet<BlockIndex> &Tracer::blocksBeforeReads(UnitIndex Unit) {
  auto [Known, IsNew] = BeforeReads.try_emplace(Unit);
  DenseSet<BlockIndex> &Reached = Known->second;
  if (!IsNew)
    return Reached;
  SmallVector<Point> Work;
  for (EventIndex Read : marked(Unit, IsExpected))
    Work.push_back(G.before(Read));
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    if (!last(Unit, Here, ChangesValue) && Reached.insert(Here.Block).second)
      for (BlockIndex Pred : G.block(Here.Block).Preds)
        Work.push_back(G.bottom(Pred));
  }
  return Reached;
}

bool Tracer::liesWithExpectedRead(EventIndex Use) {
  UnitIndex Unit = G[Use].Unit;
  Point At = G.before(Use);
  if (auto Stop = last(Unit, At, IsExpected | IsNoUse);
      Stop && Expected.contains(*Stop))
    return true;
  auto Stop = next(Unit, At, IsExpected | ChangesValue | Kills | PassesOn);
  if (!Stop || G[*Stop].Does != Event::PassThrough)
    return Stop && Expected.contains(*Stop);

  // Past a pass-through the read may be far away. It must not be missed:
  // 'undef' here would turn that into a placeholder, and hide the read's own
  // fault.
  Stop = next(Unit, At, IsExpected | ChangesValue);
  return Stop ? Expected.contains(*Stop)
              : any_of(G.block(At.Block).Succs, [&](BlockIndex Succ) {
                  return blocksBeforeReads(Unit).contains(Succ);
                });
}

Point Tracer::beforeEmptyUses(UnitIndex Unit, Point At) {
  auto Stop = last(Unit, At, EndsLife | ChangesValue);
  Point From = Stop ? Point{At.Block, *Stop} : G.top(At.Block);
  return {At.Block, std::min(At.Position,
                             next(Unit, From, IsEmpty).value_or(At.Position))};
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
  auto Stop = last(Unit, At, IsExpected | EndsLife);
  return Stop ? Expected.contains(*Stop)
              : blocksAfterReads(Unit).contains(At.Block);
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
           !last(Unit, Start, IsNoUse);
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

    if (auto Above = Facts.histories().shortcut(Block, Unit);
        Above && hasSomething(Unit, G.bottom(*Above))) {
      Work.push_back(G.bottom(*Above));
      continue;
    }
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
