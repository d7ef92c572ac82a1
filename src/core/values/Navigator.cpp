#include "values/Navigator.h"

using namespace llvm;

namespace mirfix::values {

constexpr unsigned Unreachable = ~0U;

Navigator::Navigator(const Program &Code, const IndexSet<BlockIndex> &Changed,
                     EdgeFilter IsGoal)
    : Code(Code), FirstEdge{0}, Searched(Code.Blocks.size()),
      CameFrom(Code.Blocks.size()) {
  for (BlockIndex From : Code.Blocks.indices()) {
    for (BlockIndex To : Code.Blocks[From].Succs)
      Goals.push_back(Code.Blocks[From].IsReachable &&
                      (IsGoal(From, To) ||
                       (Changed.contains(To) && Code.Blocks[To].HasPhis)));
    FirstEdge.push_back(Goals.size());
  }
  // A predicate has two outcomes.
  for (BlockIndex Each : Code.Blocks.indices())
    Goals.push_back(Changed.contains(Each) ? 1 + Code.Blocks[Each].HasGuards
                                           : 0);
  NumGoals = Goals.size() - count(Goals, 0);
  WasRetried.resize(Goals.size());
  // What comes before a call that does not return is compared too.
  ToExit = distancesTo([&](BlockIndex Each) {
    return Code.Blocks[Each].Leaves || Code.Blocks[Each].Succs.empty();
  });
}

Navigator::Distances
Navigator::distancesTo(function_ref<bool(BlockIndex)> IsTarget) const {
  Distances Left(Code.Blocks.size(), Unreachable);
  std::vector<BlockIndex> Queue;
  for (BlockIndex Each : Code.Blocks.indices())
    if (IsTarget(Each))
      Left[Queue.emplace_back(Each)] = 0;
  for (size_t At = 0; At != Queue.size(); ++At)
    for (BlockIndex Pred : Code.Blocks[Queue[At]].Preds)
      if (Left[Pred] == Unreachable) {
        Left[Pred] = Left[Queue[At]] + 1;
        Queue.push_back(Pred);
      }
  return Left;
}

void Navigator::aimAt(BlockIndex NewWaypoint) {
  if (std::exchange(Waypoint, NewWaypoint) != NewWaypoint)
    ToWaypoint = distancesTo([&](BlockIndex Each) { return Each == Waypoint; });
}

unsigned Navigator::edge(BlockIndex From, BlockIndex To) const {
  const auto &Succs = Code.Blocks[From].Succs;
  const auto *Found = find(Succs, To);
  return Found == Succs.end()
             ? goalOf(To)
             : FirstEdge[From.number()] + (Found - Succs.begin());
}

void Navigator::begin(uint64_t Seed, bool IsHomeward) {
  Chance = Dice(Seed);
  Route.clear();
  Laps.assign(Code.Blocks.size(), 0);
  Failures.assign(Goals.size(), 0);
  // An edge that was refused is tried ever more rarely, and then by the way on
  // which it was once taken, or else by a new one: the condition may be
  // constant only on some.
  for (const auto &[Edge, Refusal] : Refusals) {
    bool IsTried = !Chance.below(Refusal.Count) ||
                   (Refusal.Count < 8 && WaysTo.contains(Edge));
    Failures[Edge] = IsTried || IsHomeward ? 0 : 2;
    for (unsigned Earlier : IsTried && !IsHomeward ? Refusal.Way : Way())
      if (WaysTo.contains(Edge) ? !is_contained(WaysTo[Edge], Earlier)
                                : !Chance.below(3))
        Failures[Earlier] = Goals[Earlier] ? 0 : 2;
  }
  Visits.clear();
  SeesNoGoal = false;
  MaxLaps = Waypoint.isValid() ? 1 + Chance.below(5) : 1;
  Quota = IsHomeward ? 0 : ~0U;
  if (!Waypoint.isValid() || IsHomeward)
    return;
  // What a waypoint has spoilt is soon overwritten, so a run has few goals. The
  // rarer they are, the further it gets.
  Quota = 1 + Chance.below(6);
  uint64_t Rarity = 1 + Chance.below(Goals.size() / 2 + 1);
  for (uint8_t &Each : Goals)
    Each = !Chance.below(Rarity);
  NumGoals = Goals.size() - count(Goals, 0);
  Spent += Goals.size();
}

bool Navigator::meet(unsigned Goal) {
  if (!Goals[Goal] || !Quota || (Waypoint.isValid() && !Laps[Waypoint]))
    return false;
  NumGoals -= !--Goals[Goal];
  --Quota;
  return true;
}

void Navigator::forgetLast() {
  const Visit &Last = Visits.back();
  for (auto [Goal, WasMet] : {std::pair(Last.Edge, Last.MetEdge),
                              {goalOf(Last.Block), Last.MetBlock}}) {
    NumGoals += WasMet && !Goals[Goal]++;
    Quota += WasMet;
  }
  --Laps[Last.Block];
  Visits.pop_back();
}

Navigator::Way Navigator::lastJoins() const {
  Way Last;
  for (const Visit &Each : reverse(ArrayRef(Visits).take_back(8)))
    if (Code.Blocks[Each.Block].Preds.size() > 1 && Last.size() < 3)
      Last.push_back(Each.Edge);
  return Last;
}

void Navigator::follow(const Trace &Run, size_t Depth) {
  for (; Visits.size() > Depth + 1; SeesNoGoal = false, Route.clear())
    forgetLast();
  while (Visits.size() <= Depth) {
    auto [Step, Block] = Run.Path[Visits.size()];
    unsigned Edge =
        Visits.empty() ? goalOf(Block) : edge(Visits.back().Block, Block);
    if (Goals[goalOf(Block)] && Visits.size() > 2 &&
        Code.Blocks[Visits.back().Block].Succs.size() > 1)
      WaysTo.try_emplace(Edge, lastJoins());
    bool MetEdge = Edge != goalOf(Block) && meet(Edge);
    Visits.push_back({Step, Block, Edge, MetEdge, meet(goalOf(Block))});
    ++Laps[Block];
    SeesNoGoal &= !std::exchange(Failures[Edge], 0);
    if (!Route.empty() && Route.back() == Block)
      Route.pop_back();
    else
      Route.clear();
  }
}

void Navigator::credit(const Trace &Run) {
  Quota = ~0U;
  for (size_t Depth = 0; Depth != Run.Path.size() && !Waypoint.isValid();
       ++Depth) {
    if (Depth)
      meet(edge(Run.Path[Depth - 1].second, Run.Path[Depth].second));
    if (!Code.Blocks[Run.Path[Depth].second].HasGuards)
      meet(goalOf(Run.Path[Depth].second));
  }
}

void Navigator::retryFrom(StepIndex Step) {
  while (!Visits.empty() && Visits.back().Step > Step) {
    Visit &Last = Visits.back();
    Last.MetEdge = Last.MetEdge && !WasRetried[Last.Edge];
    Last.MetBlock = Last.MetBlock && !WasRetried[goalOf(Last.Block)];
    WasRetried[Last.Edge] = WasRetried[goalOf(Last.Block)] = true;
    forgetLast();
  }
}

/// Breadth first, so the search is short while goals are near.
void Navigator::plan() {
  BlockIndex Start = Visits.back().Block;
  SmallVector<BlockIndex, 32> Queue{Start};
  Searched[Start] = ++NumSearches;
  for (size_t At = 0; At != Queue.size(); ++At, ++Spent) {
    BlockIndex From = Queue[At];
    const auto &Succs = Code.Blocks[From].Succs;
    unsigned First = Chance.below(Succs.size() + 1);
    // Without a waypoint it saves steps to end the run last.
    for (bool MayEnd : {Waypoint.isValid(), true})
      for (unsigned Count = 0; Count != Succs.size(); ++Count) {
        unsigned Rank = (First + Count) % Succs.size(),
                 Edge = FirstEdge[From.number()] + Rank;
        BlockIndex To = Succs[Rank];
        if (isBlocked(Edge) || (!MayEnd && ToExit[To] < ToExit[From]))
          continue;
        if (Goals[Edge] || Goals[goalOf(To)]) {
          for (Route = {To}; From != Start; From = CameFrom[From])
            Route.push_back(From);
          return;
        }
        if (std::exchange(Searched[To], NumSearches) != NumSearches)
          CameFrom[Queue.emplace_back(To)] = From;
      }
  }
  SeesNoGoal = true;
}

/// A run may stray, as long as it can still get there and does not go round too
/// often.
BlockIndex Navigator::approach(const Distances &Left, BlockIndex Natural) {
  BlockIndex From = Visits.back().Block;
  const auto &Succs = Code.Blocks[From].Succs;
  auto IsCloser = [&](BlockIndex To) { return Left[To] < Left[From]; };
  auto IsAllowed = [&](BlockIndex To) {
    return IsCloser(To) || (Left[To] != Unreachable && Laps[To] < MaxLaps);
  };
  if (Waypoint.isValid() && Succs.size() > 1 && !Chance.below(3))
    if (BlockIndex Whim = Succs[Chance.below(Succs.size())];
        IsAllowed(Whim) && !isBlocked(edge(From, Whim)))
      return Whim;
  if (Natural.isValid() ? IsAllowed(Natural) : !Left[From])
    return Natural;
  if (!Left[From])
    return {};
  for (BlockIndex To : Succs)
    if (IsCloser(To) && !isBlocked(edge(From, To)))
      return To;
  return Natural;
}

BlockIndex Navigator::choose(BlockIndex Natural, bool IsLate) {
  BlockIndex From = Visits.back().Block;
  if (Waypoint.isValid() && !Laps[Waypoint] &&
      ToWaypoint[From] != Unreachable && !IsLate)
    return approach(ToWaypoint, Natural);
  if (NumGoals && Quota && !SeesNoGoal && !IsLate && Route.empty()) {
    if (Natural.isValid() && Goals[edge(From, Natural)] &&
        (Waypoint.isValid() || ToExit[Natural] >= ToExit[From]))
      return Natural;
    plan();
  }
  if (!Route.empty() && !IsLate)
    return Route.back();
  BlockIndex Next = approach(ToExit, Natural);
  return Next.isValid() || !Failures[goalOf(From)] ? Next : Natural;
}

void Navigator::giveUp(BlockIndex To) {
  BlockIndex From = Visits.back().Block;
  unsigned Edge = To.isValid() ? edge(From, To) : goalOf(From);
  if (++Failures[Edge] == 1 && !Route.empty()) {
    ++Refusals[Edge].Count;
    Refusals[Edge].Way = lastJoins();
  }
  Route.clear();
}

} // namespace mirfix::values
