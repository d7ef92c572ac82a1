// Defs that leave something as it was: whether anything reads that. Both
// searches stay in the block, and at its end suppose that something may.

#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

/// \p Use is the read of the other lanes by a def of a virtual sub-register.
bool areKeptLanesRead(Analyses &Facts, EventIndex Use);

/// Whether a real read gets the unit's old value if the predicated instruction
/// of \p Event does not run.
bool isOldValueRead(Analyses &Facts, EventIndex Event);

} // namespace mirfix
