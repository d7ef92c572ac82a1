// Finds a read that had a value on every path before a pass, and now has none
// on any. That needs no run, so it also holds where no run gets.

#pragma once

#include "values/Changes.h"
#include "values/Outcome.h"

namespace mirfix::values {

std::optional<Cause> findLostValue(const Program &Before, const Program &After,
                                   const Changes &Changed);

} // namespace mirfix::values
