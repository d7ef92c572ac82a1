#include "dataflow/Declared.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

Declared::Declared(const Effects &Fx)
    : G(Fx), Broken(G.events().size()), Undeclared(G.events().size()) {
  solve();
  if (G.numUnits() != G.numPhysicalUnits())
    findBrokenVirtualUses(Fx, Broken, BrokenEntries);
}

void Declared::step(EventIndex Index, UnitSet &Intact, UnitSet &Live) {
  const Event &E = G[Index];
  if (E.Does == Event::Clobber) {
    Intact.erase(G.clobbered(E));
    Live.erase(G.clobbered(E));
  } else if (G.isVirtual(E.Unit)) {
    return;
  } else if (E.isUse()) {
    if (!Intact.contains(E.Unit))
      Broken.insert(Index);
    if (!Live.contains(E.Unit))
      Undeclared.insert(Index);
  } else if (E.endsLife()) {
    Intact.erase(E.Unit);
    Live.erase(E.Unit);
  } else {
    Live.insert(E.Unit);
    if (E.startsLife())
      Intact.insert(E.Unit);
  }
}

/// The sets only shrink, so a use that is found broken stays broken, and
/// solving and reporting are one walk.
void Declared::solve() {
  Arriving.reserve(G.blocks().size());
  for (BlockIndex Block : G.blocks())
    Arriving.push_back(G.block(Block).Listed);

  BlockQueue Queue(G, BlockQueue::Forward, G.blocks());
  UnitSet Intact, Live, Lost;
  auto Leave = [&](Point Exit) {
    assert(Intact.isSubsetOf(Live));
    for (BlockIndex To : G.block(Exit.Block).Succs) {
      if (G.exit(Exit.Block, To) != Exit || Arriving[To].isSubsetOf(Intact) ||
          !G.hasPhysicalEdge(Exit.Block, To))
        continue;
      Lost = Arriving[To];
      Lost.erase(Intact);
      if (To != EntryBlock)
        Lost.erase(G.block(To).Supplied);
      Arriving[To].erase(Lost);
      if (Lost.begin() != Lost.end())
        Queue.push(To);
    }
  };

  while (std::optional<BlockIndex> Next = Queue.pop()) {
    const BlockFacts &Block = G.block(*Next);
    Intact = Arriving[*Next];
    Live = Block.Listed;
    for (EventIndex Position : Block.Events) {
      if (Position == Block.SideExit)
        Leave({*Next, Position});
      step(Position, Intact, Live);
    }
    Leave(G.bottom(*Next));
  }
}

bool noneArrivesOnSomePath(Histories &History, Point At, const UnitList &Wanted,
                           const EventSet &Known) {
  const EventGraph &G = History.graph();
  // Each state holds the units whose fate on this path is still open.
  Worklist<std::pair<Point, UnitList>> Work({At, Wanted});
  while (auto State = Work.pop()) {
    auto &[Here, Open] = *State;
    UnitList StillOpen;
    bool Arrives = false;
    for (UnitIndex Unit : Open) {
      auto Earlier = reverse(History.before(Unit, Here));
      auto Last = find_if(Earlier, [&](EventIndex Index) {
        return Known.contains(Index) || G[Index].endsLife() ||
               G[Index].startsLife();
      });
      if (Last != Earlier.end())
        Arrives |= G[*Last].startsLife();
      else if (G.isListed(Here.Block, Unit) && G.isSupplied(Here.Block, Unit))
        Arrives = true;
      else if (G.isListed(Here.Block, Unit))
        StillOpen.push_back(Unit);
    }
    if (Arrives)
      continue;
    if (StillOpen.empty())
      return true;
    G.forEachEntry(Here.Block, StillOpen.front(),
                   [&](Point Exit) { Work.push({Exit, StillOpen}); });
  }
  return false;
}

} // namespace mirfix
