// A pass may reorder two accesses that alias analysis tells apart. So a
// difference shows nothing if it comes from accesses that met although their
// addresses are made of different inputs, unless nothing can tell them apart.
// If such two have changed places, a run is made in which they do meet.

#pragma once

#include "values/Observations.h"
#include "values/Promises.h"

namespace mirfix::values {

/// What comes after the steps \p Fork does not count, unless they are zero.
/// A run that is not exact may leave a variable, and meet any access to
/// another.
bool restsOnCoincidence(const Machine &Old, const Machine &New,
                        const Difference &Found,
                        std::pair<StepIndex, StepIndex> Fork, bool IsExact,
                        Promises &Known);

/// Two accesses of the earlier function's run that the later one makes in the
/// other order, though they may meet.
std::optional<std::pair<Access, Access>> findReordered(const Machine &Old,
                                                       const Machine &New,
                                                       size_t NumObservations,
                                                       Promises &Known);

/// Changes a pointer that comes from outside, so that \p Moved goes to \p To.
/// What it points to moves along, which keeps the run on its path.
bool moveAccess(const Machine &Old, const Access &Moved, uint64_t To,
                World &Outside);

} // namespace mirfix::values
