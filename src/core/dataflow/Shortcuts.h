// Lets a backward search for a virtual register leap over blocks that do
// nothing to it. Without that, many long live ranges cost their total length.
//
// If A dominates B and no block on the way from A to B touches the register,
// the top of B has just what the bottom of A has. In reverse post-order, a
// block on that way either lies between A and B itself, or is in a loop whose
// header does. So each block that touches the register is a *barrier*, with the
// headers around it, and a search leaps to the highest dominator that no
// barrier separates from it.
//
// Limits: a search still visits each predecessor of a join that follows a
// barrier, and each block that unreachable code leads to.

#pragma once

#include "effects/Effects.h"

#include <map>
#include <set>

namespace mirfix {

/// No shortcut hides a path of fewer blocks, unless it avoids a great many.
constexpr unsigned LongestPath = 64;

class Shortcuts {
public:
  explicit Shortcuts(const Effects &Fx);

  /// The distant block at whose bottom the unit is as at the top of \p Block.
  std::optional<BlockIndex> above(BlockIndex Block, UnitIndex Unit,
                                  ArrayRef<EventIndex> History);

private:
  // Blocks go by their place in reverse post-order. A barrier is twice that for
  // a block's top, and one more for its bottom.
  struct Place {
    unsigned Dominator = 0, Depth = 0;
    unsigned Far = 0; ///< A higher dominator, to climb in logarithmic time.
    std::optional<unsigned> Header; ///< Of the loop around it.
    bool IsHeader = false;
    unsigned LastBarrier = 0; ///< Of those that hold for all units.
  };

  void findDominators();
  void findLoops();
  void findCommonBarriers();
  void addHeaders(unsigned Order, std::set<unsigned> &Into) const;
  const std::set<unsigned> &barriersOf(UnitIndex Unit,
                                       ArrayRef<EventIndex> History);

  const Effects &Fx;
  std::vector<Place> Places; ///< Of the reachable blocks.
  std::map<UnitIndex, std::set<unsigned>> Barriers;
};

} // namespace mirfix
