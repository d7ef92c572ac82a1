// Says where a run should go next. It heads for the nearest goal, which is an
// edge or a block that runs have yet to pass, and then for an exit. A run may
// have a waypoint, before which no goal counts.

#pragma once

#include "values/Trace.h"

#include "llvm/ADT/MapVector.h"

namespace mirfix::values {

class Navigator {
public:
  using EdgeFilter = llvm::function_ref<bool(BlockIndex, BlockIndex)>;

  /// The goals are these blocks, the edges to their PHIs, and these edges.
  Navigator(const Program &Code, const IndexSet<BlockIndex> &Changed,
            EdgeFilter IsGoal);

  unsigned numGoals() const { return NumGoals; }
  /// From now on runs pass this block first, and then head for goals by chance.
  void aimAt(BlockIndex NewWaypoint);
  BlockIndex waypoint() const { return Waypoint; }

  void begin(uint64_t Seed, bool IsHomeward);
  /// Takes note of the blocks of \p Run up to the one at \p Depth.
  void follow(const Trace &Run, size_t Depth);
  /// The successor to take, where the run by itself has taken \p Natural or has
  /// ended.
  BlockIndex choose(BlockIndex Natural, bool IsLate);
  /// The run could not be brought to take this successor.
  void giveUp(BlockIndex To);
  /// Takes note of a run that the other function has led.
  void credit(const Trace &Run);
  /// What came after \p Step was not compared, so it gets one more try.
  void retryFrom(StepIndex Step);

  uint64_t Spent = 0; ///< Blocks that searches have visited.

private:
  struct Visit {
    StepIndex Step;
    BlockIndex Block;
    unsigned Edge;
    bool MetEdge, MetBlock;
  };
  using Way =
      SmallVector<unsigned, 3>; ///< Edges into blocks that have several.
  struct Refusal {
    unsigned Count = 0;
    Navigator::Way Way; ///< Of the last time.
  };
  using Distances = IndexedVector<BlockIndex, unsigned>;

  unsigned edge(BlockIndex From, BlockIndex To) const;
  unsigned goalOf(BlockIndex Block) const {
    return FirstEdge.back() + Block.number();
  }
  bool isBlocked(unsigned Edge) const { return Failures[Edge] > 1; }
  bool meet(unsigned Goal);
  void forgetLast();
  Way lastJoins() const;
  Distances distancesTo(llvm::function_ref<bool(BlockIndex)> IsTarget) const;
  void plan();
  BlockIndex approach(const Distances &Left, BlockIndex Natural);

  const Program &Code;
  std::vector<unsigned> FirstEdge;
  /// For each edge and then each block: how often it has yet to be passed.
  std::vector<uint8_t> Goals;
  std::vector<bool> WasRetried;
  unsigned NumGoals = 0;
  llvm::MapVector<unsigned, Refusal> Refusals;
  llvm::DenseMap<unsigned, Way> WaysTo; ///< By edge: how a run first got there.
  BlockIndex Waypoint;
  Distances ToExit, ToWaypoint;

  // Of the run at hand.
  Dice Chance;
  std::vector<Visit> Visits;
  IndexedVector<BlockIndex, unsigned> Laps, Searched;
  IndexedVector<BlockIndex, BlockIndex> CameFrom;
  std::vector<uint8_t> Failures;
  std::vector<BlockIndex> Route; ///< From the goal back.
  unsigned MaxLaps = 0, Quota = 0, NumSearches = 0;
  bool SeesNoGoal = false;
};

} // namespace mirfix::values
