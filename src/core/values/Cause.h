// Follows a difference back through both runs at once, to the first instruction
// that does not get or do what it did before the pass.

#pragma once

#include "values/Changes.h"
#include "values/Observations.h"

namespace mirfix::values {

/// How the paths of two runs compare, up to a difference. Neither may be known.
struct Alignment {
  bool IsSame = false;
  /// The branches at which they part, or zeros.
  std::pair<StepIndex, StepIndex> Fork = {};
};

/// A cause, and its steps in the two runs. Zero stands for none.
struct Trail {
  Cause Why;
  Alignment Paths;
  StepIndex OldReader = 0, NewReader = 0;
  /// From the reader back to the producer, with the moves between.
  SmallVector<StepIndex> OldChain = {}, NewChain = {};
};

Trail findCause(const Machine &Old, const Machine &New, const Difference &Found,
                const Changes &Changed);

} // namespace mirfix::values
