// The events of one unit, for the analyses that follow one unit at a time.

#pragma once

#include "effects/EventGraph.h"

#include <map>

namespace mirfix {

class Histories {
public:
  explicit Histories(const EventGraph &G);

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

  static ArrayRef<EventIndex> slice(ArrayRef<EventIndex> Sorted,
                                    IndexRange<EventIndex> Range) {
    return {llvm::lower_bound(Sorted, Range.Begin),
            llvm::lower_bound(Sorted, Range.End)};
  }

private:
  const EventGraph &G;
  IndexedVector<UnitIndex, unsigned> Starts; ///< Where it starts in ByUnit.
  std::vector<EventIndex> ByUnit;
  std::vector<EventIndex> Clobbers;
  std::map<UnitIndex, std::vector<EventIndex>> WithClobbers;
};

} // namespace mirfix
