// With sub-register liveness, who needs every part of the register that it
// reads.
//
// Spills and copies take a register whole, whatever part of it is in use. So
// may any store to the stack that does not say what it writes, and a vector may
// go to a callee or a caller with only some lanes set.

#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

/// Whether the use's unit gets to another reader than those, at once or through
/// copies, operations on pairs of vectors, and predicated defs that keep it.
bool isPartNeeded(Analyses &Facts, EventIndex Use);

} // namespace mirfix
