#include "dataflow/Histories.h"

#include "dataflow/Worklist.h"

#include <numeric>

using namespace llvm;

namespace mirfix {

Histories::Histories(const Effects &G) : G(G), Starts(G.numUnits() + 2) {
  for (const Event &E : G.events())
    if (E.Does != Event::Clobber)
      ++Starts[E.Unit + 2];
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  ByUnit.resize(Starts.back());
  for (EventIndex Index : G.events().indices()) {
    if (G[Index].Does == Event::Clobber)
      Clobbers.push_back(Index);
    else
      ByUnit[Starts[G[Index].Unit + 1]++] = Index;
  }
}

ArrayRef<EventIndex> Histories::of(UnitIndex Unit) {
  ArrayRef<EventIndex> Direct =
      ArrayRef(ByUnit).slice(Starts[Unit], Starts[Unit + 1] - Starts[Unit]);
  if (G.isVirtual(Unit) || Clobbers.empty())
    return Direct;
  auto [Known, IsNew] = WithClobbers.try_emplace(Unit);
  if (IsNew) {
    auto Hits = make_filter_range(Clobbers, [&](EventIndex Index) {
      return G.clobbered(G[Index]).contains(Unit);
    });
    std::merge(Direct.begin(), Direct.end(), Hits.begin(), Hits.end(),
               std::back_inserter(Known->second));
  }
  return Known->second;
}

std::optional<BlockIndex> Histories::shortcut(BlockIndex Block,
                                              UnitIndex Unit) {
  // Physical units are few, and each block must list them.
  if (!G.isVirtual(Unit) || G.block(Block).Order < LongestPath)
    return std::nullopt;
  return (Leaps ? *Leaps : Leaps.emplace(G)).above(Block, Unit, of(Unit));
}

void Histories::forEachSource(BlockIndex Block, UnitIndex Unit,
                              function_ref<void(Point)> Visit) {
  if (std::optional<BlockIndex> Above = shortcut(Block, Unit))
    Visit(G.bottom(*Above));
  else
    G.forEachEntry(Block, Unit, Visit);
}

EventList Histories::usesReached(UnitIndex Unit, Point From) {
  EventList Found;
  Worklist Work(From);
  while (std::optional<Point> Here = Work.pop()) {
    ArrayRef<EventIndex> Later = after(Unit, *Here);
    ArrayRef<EventIndex> Reached = Later.take_until(
        [&](EventIndex Index) { return G[Index].changesValue(); });
    llvm::copy_if(Reached, std::back_inserter(Found),
                  [&](EventIndex Index) { return G[Index].isUse(); });
    if (Reached.size() == Later.size())
      for (BlockIndex Succ : G.block(Here->Block).Succs)
        Work.push(G.top(Succ));
  }
  return Found;
}

} // namespace mirfix
