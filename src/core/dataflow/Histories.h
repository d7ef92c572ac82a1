// The events of one unit, for the analyses that follow one unit at a time.

#pragma once

#include "dataflow/Shortcuts.h"

#include <map>

namespace mirfix {

class Histories {
public:
  explicit Histories(const Effects &G);

  const EventGraph &graph() const { return G; }

  /// The unit's events, in order, with the masks that clobber it.
  ArrayRef<EventIndex> of(UnitIndex Unit);

  /// Those from the start of the block up to \p At.
  ArrayRef<EventIndex> before(UnitIndex Unit, Point At) {
    return slice(of(Unit), {G.top(At.Block).Position, At.Position});
  }
  /// Those from \p At to the end of the block.
  ArrayRef<EventIndex> after(UnitIndex Unit, Point At) {
    return slice(of(Unit), {At.Position, G.bottom(At.Block).Position});
  }

  /// The distant block at whose bottom the unit is as at the top of \p Block.
  std::optional<BlockIndex> shortcut(BlockIndex Block, UnitIndex Unit);
  /// As EventGraph::forEachEntry, but takes a shortcut if there is one.
  void forEachSource(BlockIndex Block, UnitIndex Unit,
                     llvm::function_ref<void(Point)> Visit);

  /// The uses that get what the unit holds at \p From, whatever the flags say.
  EventList usesReached(UnitIndex Unit, Point From);

  static ArrayRef<EventIndex> slice(ArrayRef<EventIndex> Sorted,
                                    IndexRange<EventIndex> Range) {
    return {llvm::lower_bound(Sorted, Range.Begin),
            llvm::lower_bound(Sorted, Range.End)};
  }

private:
  const Effects &G;
  IndexedVector<UnitIndex, unsigned> Starts; ///< Where it starts in ByUnit.
  std::vector<EventIndex> ByUnit;
  std::vector<EventIndex> Clobbers;
  std::map<UnitIndex, std::vector<EventIndex>> WithClobbers;
  std::optional<Shortcuts> Leaps;
};

} // namespace mirfix
