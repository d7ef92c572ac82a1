// Calls and returns that have lost an operand where they stand. This takes no
// run; one that has moved or got another opcode is paired by the runs.

#pragma once

#include "values/Changes.h"
#include "values/Outcome.h"

namespace mirfix::values {

/// Whether \p User no longer names them. X87's registers give way to its stack,
/// and then no call or return owes them.
bool isDropped(ByteRange Bytes, const Program &After, const Instruction &User);

std::set<Omission> findOmissions(const Program &Before, const Program &After,
                                 const Changes &Changed);

} // namespace mirfix::values
