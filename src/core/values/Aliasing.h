// A pass may reorder two accesses that alias analysis tells apart, and a run
// does not know which those are. So a difference shows nothing if it comes from
// accesses that met although their addresses are made of different inputs.

#pragma once

#include "values/Observations.h"

namespace mirfix::values {

/// What comes after the steps \p Fork does not count, unless they are zero.
/// A run that is not exact may leave a variable, and meet any access to
/// another.
bool restsOnCoincidence(const Machine &Old, const Machine &New,
                        const Difference &Found,
                        std::pair<StepIndex, StepIndex> Fork, bool IsExact);

} // namespace mirfix::values
