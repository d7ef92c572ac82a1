#include "mirfix/analysis/Tracer.h"

using namespace llvm;

namespace mirfix {

Tracer::Tracer(Liveness &Facts)
    : Facts(Facts), Fx(Facts.effects()), Expected(Fx.events().size()),
      Passed(Fx.events().size()), Empty(Fx.events().size()) {}

void Tracer::expect(ArrayRef<unsigned> Uses) {
  for (unsigned Use : Uses)
    Expected.set(Use);
  AfterReads.clear();
}

void Tracer::noteEmpty(ArrayRef<unsigned> Uses) {
  for (unsigned Use : Uses)
    Empty.set(Use);
}

bool Tracer::liesWithExpectedRead(unsigned Use) {
  unsigned Unit = Fx[Use].Unit;
  auto Earlier = reverse(Facts.histories().before(Unit, Fx.before(Use)));
  auto Stop = find_if(Earlier, [&](unsigned Index) {
    return Expected.test(Index) || !Fx[Index].isUse();
  });
  if (Stop != Earlier.end() && Expected.test(*Stop))
    return true;

  // Past a carry the read may be far away. It must not be missed: 'undef' here
  // would turn the carry into a placeholder, and hide the read's own fault.
  SmallVector<Point> Work{Fx.before(Use)};
  SmallDenseSet<unsigned> Seen;
  for (bool IsCarried = false; !Work.empty();) {
    Point Here = Work.pop_back_val();
    ArrayRef<unsigned> Later = Facts.histories().after(Unit, Here);
    const unsigned *Next = find_if(Later, [&](unsigned Index) {
      IsCarried |= Fx[Index].Does == Event::Carry;
      return Expected.test(Index) ||
             !(Fx[Index].isUse() || Fx[Index].Does == Event::Carry ||
               (IsCarried && Fx[Index].Does == Event::Kill));
    });
    if (Next != Later.end() && Expected.test(*Next))
      return true;
    if (Next == Later.end() && IsCarried)
      for (unsigned Succ : Fx.block(Here.Block).Succs)
        if (Seen.insert(Succ).second)
          Work.push_back({Succ, Fx.block(Succ).Begin});
  }
  return false;
}

Point Tracer::beforeEmptyMentions(unsigned Unit, Point At) {
  for (unsigned Index : reverse(Facts.histories().before(Unit, At))) {
    if (endsLife(Fx[Index]) ||
        !(Fx[Index].isUse() || Fx[Index].Does == Event::Carry))
      break;
    if (Empty.test(Index))
      At.Position = Index;
  }
  return At;
}

/// The blocks that list the unit all the way from a read that will be mended.
const DenseSet<unsigned> &Tracer::blocksAfterReads(unsigned Unit) {
  auto [Known, IsNew] = AfterReads.try_emplace(Unit);
  DenseSet<unsigned> &Reached = Known->second;
  if (!IsNew || Fx.units().isVirtual(Unit))
    return Reached;
  SmallVector<Point> Work;
  for (unsigned Index : Facts.histories().of(Unit))
    if (Expected.test(Index))
      Work.push_back(Fx.before(Index));
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    ArrayRef<unsigned> Later = Facts.histories().after(Unit, Here);
    if (any_of(Later, [&](unsigned Index) {
          return endsLife(Fx[Index]) || startsLife(Fx[Index]) ||
                 (Index != Here.Position && Expected.test(Index));
        }))
      continue;
    for (unsigned Succ : Fx.block(Here.Block).Succs)
      if (Fx.isListed(Succ, Unit) && Reached.insert(Succ).second)
        Work.push_back({Succ, Fx.block(Succ).Begin});
  }
  return Reached;
}

/// One placeholder serves all the reads that follow it.
bool Tracer::isProvidedByEarlierRead(unsigned Unit, Point At) {
  for (unsigned Index : reverse(Facts.histories().before(Unit, At))) {
    if (Expected.test(Index))
      return true;
    if (endsLife(Fx[Index]))
      return false;
  }
  return blocksAfterReads(Unit).contains(At.Block);
}

bool Tracer::hasSomething(unsigned Unit, Point At) {
  return Facts.values().at(Unit, At).exists() ||
         isProvidedByEarlierRead(Unit, At);
}

/// Returns whether it reaches the top of the block.
bool Tracer::scanBack(unsigned Unit, Point From, Trace &Result) {
  for (unsigned Index : reverse(Facts.histories().before(Unit, From))) {
    const Event &E = Fx[Index];
    if (Expected.test(Index)) {
      Result.Joins.push_back(Index);
      return false;
    }
    if (E.Does == Event::Clobber || Passed.test(Index) ||
        (E.isUse() && !Facts.declared().broken().test(Index)))
      return false;
    Passed.set(Index);
    if (endsLife(E))
      Result.Found.Flags.push_back(Index);
    if (E.Does == Event::Write || E.Does == Event::Placeholder)
      return false;
  }
  return true;
}

void Tracer::walk(unsigned Use, bool Demands, Trace &Result) {
  unsigned Unit = Fx[Use].Unit;
  Point Start = Fx.before(Use);
  auto AddGap = [&](Point At) {
    UnitList &Gap = Result.Found.Gaps[beforeEmptyMentions(Unit, At)];
    if (!is_contained(Gap, Unit))
      Gap.push_back(Unit);
  };
  // A block that lists the unit expects it from its predecessors.
  auto ComesFromAbove = [&] {
    return !Fx.units().isVirtual(Unit) && Fx.isListed(Start.Block, Unit) &&
           all_of(reverse(Facts.histories().before(Unit, Start)),
                  [&](unsigned Index) { return Fx[Index].isUse(); });
  };
  if (!hasSomething(Unit, Start) && !ComesFromAbove())
    return AddGap(Start);

  SmallVector<Point> Work{Start};
  while (!Work.empty()) {
    Point Here = Work.pop_back_val();
    unsigned Block = Here.Block;
    bool Listed = Fx.isListed(Block, Unit);
    if (!scanBack(Unit, Here, Result) ||
        Facts.declared().arrives(Block, Unit) || (Listed && !Demands))
      continue;
    if (!PassedTops.insert({Block, Unit}).second)
      continue;
    if (Block == 0 && !Fx.isSupplied(Block, Unit))
      Result.Found.Unfillable |= Demands;
    else if (!Listed)
      Result.Found.Unlisted[Block].push_back(Unit);

    Fx.forEachEntry(Block, Unit, [&](Point Exit) {
      Result.Toward.try_emplace(Exit.Block, Block);
      if (hasSomething(Unit, Exit))
        Work.push_back(Exit);
      else if (Demands)
        AddGap(Exit);
    });
  }
}

} // namespace mirfix
