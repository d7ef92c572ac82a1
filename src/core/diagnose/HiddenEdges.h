// Edges that a branch takes and the successor list leaves out. They are hidden
// from every analysis, LLVM's and ours.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

struct HiddenEdge {
  Site Branch;
  std::optional<BlockIndex> To; ///< None: out of the function.
  bool FallsThrough;
};

std::vector<HiddenEdge> findHiddenEdges(const Effects &Fx);

} // namespace mirfix
