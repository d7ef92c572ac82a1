// Calls and returns that have lost an operand where they stand. This takes no
// run; one that has moved or got another opcode is paired by the runs.

#pragma once

#include "values/Changes.h"
#include "values/Outcome.h"

namespace mirfix::values {

/// X87's registers give way to its stack, and then no call or return owes them.
bool stillExists(const Program &After, ByteRange Bytes);

std::set<Omission> findOmissions(const Program &Before, const Program &After,
                                 const Changes &Changed);

} // namespace mirfix::values
