// Decides which runs to make, and turns what they show into verdicts.
//
// Runs are made until every changed block has been passed. If the two
// functions compute other values on the way, more runs follow those values. A
// difference that proves nothing is followed by runs that are not forced.

#pragma once

#include "values/Changes.h"
#include "values/Outcome.h"

namespace mirfix::values {

/// What \p Into calls not reached is yet to be shown the same.
void runTrials(const Program &Before, const Program &After,
               const Changes &Changed, bool IsThorough, Outcome &Into);

} // namespace mirfix::values
