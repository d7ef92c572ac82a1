// From a broken use, backward to everything that breaks it.
//
// Step: the walk notes each kill and dead flag that it passes, and ends at a
// def, a clobber or an intact use. At the top of a block that does not list the
// unit, it notes that. Join: it goes on into each predecessor in which the unit
// holds something on some path. In any other, the end of that predecessor is a
// *gap*, the latest place for a placeholder that overwrites no value.
//
// Walks share their marks, so each break is found once and all walks together
// are linear. For that the uses are announced first. A walk that meets another
// *expected* use stops and *joins* it: that use's own repair will bring the
// value, or a placeholder, this far.
//
// Limits: it does not ask whether the value that it reconnects is the right
// one. The caller keeps clobbered uses from it.

#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

/// What must change so that a value, or a placeholder, reaches a read.
struct Breaks {
  EventList Flags; ///< Kills and dead defs.
  std::map<BlockIndex, UnitList> Unlisted;
  std::map<Point, UnitList> Gaps;
  /// A path lacks a value and has no place for one.
  bool Unfillable = false;

  bool empty() const {
    return Flags.empty() && Unlisted.empty() && Gaps.empty();
  }
};

struct Trace {
  Breaks Found;
  EventList Joins;
  /// For each block passed, the next one toward the read.
  llvm::SmallDenseMap<BlockIndex, BlockIndex> Toward;
};

class Tracer {
public:
  explicit Tracer(Analyses &Facts);

  /// Announces the uses that will be traced or refused.
  void expect(ArrayRef<EventIndex> Uses);
  /// Announces bookkeeping that finds nothing live. A placeholder that a read
  /// needs anyway goes before it, and repairs both.
  void noteEmpty(ArrayRef<EventIndex> Uses);
  /// Whether an expected read takes the same value as this use.
  bool liesWithExpectedRead(EventIndex Use);
  bool wasPassed(EventIndex Use) const { return Passed.contains(Use); }

  /// A real read needs something on every path.
  void traceRead(EventIndex Use, Trace &Result) { walk(Use, true, Result); }
  /// Bookkeeping takes the value where there is one, and asks for no more.
  void traceBookkeeping(EventIndex Use, Trace &Result) {
    walk(Use, false, Result);
  }

private:
  /// The kinds of event that a scan can look for.
  enum Mark : unsigned {
    IsExpected = 1,
    IsEmpty = 2,
    IsNoUse = 4,
    EndsLife = 8,
    ChangesValue = 16,
    Kills = 32,
    PassesOn = 64,
  };

  unsigned marksOf(EventIndex Index) const;
  ArrayRef<EventIndex> marked(UnitIndex Unit, unsigned Marks);
  /// The nearest event in the block that has any of the marks. They are looked
  /// up, since each of many uses would scan past all the others.
  std::optional<EventIndex> last(UnitIndex Unit, Point At, unsigned Marks);
  std::optional<EventIndex> next(UnitIndex Unit, Point At, unsigned Marks);

  void walk(EventIndex Use, bool Demands, Trace &Result);
  bool scanBack(UnitIndex Unit, Point From, Trace &Result);
  Point beforeEmptyUses(UnitIndex Unit, Point At);
  bool hasSomething(UnitIndex Unit, Point At);
  bool isProvidedByEarlierRead(UnitIndex Unit, Point At);
  const llvm::DenseSet<BlockIndex> &blocksAfterReads(UnitIndex Unit);
  const llvm::DenseSet<BlockIndex> &blocksBeforeReads(UnitIndex Unit);

  Analyses &Facts;
  const EventGraph &G;
  EventSet Expected, Passed, Empty;
  BlockUnitSet PassedTops;
  std::map<UnitIndex, llvm::DenseSet<BlockIndex>> AfterReads, BeforeReads;
  std::map<std::pair<UnitIndex, unsigned>, std::vector<EventIndex>> Marked;
};

} // namespace mirfix
