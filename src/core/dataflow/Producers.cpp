#include "dataflow/Producers.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

std::vector<Producer> findProducers(Histories &History, UnitIndex Unit,
                                    Point At) {
  const EventGraph &G = History.graph();
  std::vector<Producer> Result;
  Worklist Work(std::tuple(At, /*Killed=*/false, /*BehindPredicate=*/false));
  while (auto State = Work.pop()) {
    auto [Here, Killed, BehindPredicate] = *State;
    bool ReachesTop = true;
    for (EventIndex Index : reverse(History.before(Unit, Here))) {
      Killed |= G[Index].Does == Event::Kill;
      if (!G[Index].changesValue())
        continue;
      Result.push_back({Index, false, Killed, BehindPredicate});
      ReachesTop = G.facts(G[Index]).Predicated;
      if (!ReachesTop)
        break;
      BehindPredicate = true;
    }
    if (!ReachesTop)
      continue;
    bool Supplied = G.isSupplied(Here.Block, Unit);
    if (Here.Block == EntryBlock || Supplied)
      Result.push_back({std::nullopt, Supplied, Killed, BehindPredicate});
    G.forEachEntry(Here.Block, Unit, [&](Point Exit) {
      Work.push({Exit, Killed, BehindPredicate});
    });
  }
  return Result;
}

} // namespace mirfix
