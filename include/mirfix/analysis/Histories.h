// The events of one unit, for the analyses that follow one unit at a time.

#pragma once

#include "mirfix/analysis/Effects.h"

#include <map>

namespace mirfix {

class Histories {
public:
  explicit Histories(const Effects &Fx);

  /// The indices of the unit's events, in order, with the masks that clobber
  /// it.
  ArrayRef<unsigned> of(unsigned Unit);

  /// Those from the start of the block up to \p At.
  ArrayRef<unsigned> before(unsigned Unit, Point At) {
    return slice(of(Unit), Fx.block(At.Block).Begin, At.Position);
  }
  /// Those from \p At to the end of the block.
  ArrayRef<unsigned> after(unsigned Unit, Point At) {
    return slice(of(Unit), At.Position, Fx.block(At.Block).End);
  }

  static ArrayRef<unsigned> slice(ArrayRef<unsigned> Sorted, unsigned Begin,
                                  unsigned End) {
    return {llvm::lower_bound(Sorted, Begin), llvm::lower_bound(Sorted, End)};
  }

private:
  const Effects &Fx;
  std::vector<unsigned> Starts; ///< By unit: where it starts in ByUnit.
  std::vector<unsigned> ByUnit;
  std::vector<unsigned> Clobbers;
  std::map<unsigned, std::vector<unsigned>> WithClobbers;
};

} // namespace mirfix
