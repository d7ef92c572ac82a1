// Reads of lanes of a virtual register that nothing wrote, as LiveIntervals'
// subranges see them. The other analyses take such a register as one unit.
//
// Only `undef` on a def of a part leaves lanes unwritten while the register is
// live. So from each read of a part of such a register a search goes backward:
// it succeeds at a def of any of those lanes, or at a read that has succeeded,
// and a path ends at such an `undef`.
//
// Limits: one lane on one path is enough, since that is all LLVM keeps true.

#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

struct UnwrittenLanes {
  EventIndex Read;
  EventIndex FirstDef; ///< An `undef` def at which the lanes are left out.
  /// A def of the lanes that this `undef` gives up.
  std::optional<EventIndex> GivenUp;
};

std::vector<UnwrittenLanes> findUnwrittenLanes(Analyses &Facts);

} // namespace mirfix
