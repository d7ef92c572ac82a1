#include "dataflow/Producers.h"

#include "dataflow/Worklist.h"

using namespace llvm;

namespace mirfix {

std::vector<Producer> findProducers(Histories &History, UnitIndex Unit,
                                    Point At, Condition Given) {
  const EventGraph &G = History.graph();
  std::vector<Producer> Result;
  Worklist Work(std::tuple(At, /*Killed=*/false, /*BehindPredicate=*/false));
  while (auto State = Work.pop()) {
    auto [Here, Killed, BehindPredicate] = *State;
    bool ReachesTop = true;
    SmallVector<Condition, 4> Holding;
    if (Given && !BehindPredicate && Here == At)
      Holding.push_back(Given);
    for (EventIndex Index : reverse(History.before(Unit, Here))) {
      Killed |= G[Index].Does == Event::Kill;
      Condition RunsIf =
          G[Index].Conditional ? G.facts(G[Index]).RunsIf : Condition();
      if (!G[Index].changesValue() ||
          (RunsIf && is_contained(Holding, RunsIf.opposite())))
        continue;
      Result.push_back({Index, false, Killed, BehindPredicate});
      ReachesTop = RunsIf && !is_contained(Holding, RunsIf);
      if (!ReachesTop)
        break;
      BehindPredicate = true;
      Holding.push_back(RunsIf.opposite());
    }
    if (!ReachesTop)
      continue;
    bool Supplied = G.isSupplied(Here.Block, Unit);
    if (Here.Block == EntryBlock || Supplied)
      Result.push_back({std::nullopt, Supplied, Killed, BehindPredicate});
    History.forEachSource(Here.Block, Unit, [&](Point Exit) {
      Work.push({Exit, Killed, BehindPredicate});
    });
  }
  return Result;
}

} // namespace mirfix
