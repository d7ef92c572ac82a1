// With sub-register liveness, who needs every part of the register that it
// reads.
//
// Spills and copies take a register whole, whatever part of it is in use. So
// may any store to the stack that does not say what it writes, and a vector may
// go to a callee or a caller with only some lanes set.

#pragma once

#include "dataflow/Analyses.h"
#include "dataflow/WideReads.h"

namespace mirfix {

/// Whether the use's unit gets to another reader than those, at once or through
/// copies, operations that go lane by lane, and predicated defs that keep it.
/// A reader that is \p Known to take undefined lanes does not count either.
bool isPartNeeded(Analyses &Facts, EventIndex Use,
                  const WideReads *Known = nullptr);

} // namespace mirfix
