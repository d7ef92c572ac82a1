// From bad uses to their causes. Each cause becomes one Fault, however many
// reads suffer from it.
//
// A read whose unit is clobbered on some path belongs to that clobber, and is
// not traced. The others go to the Tracer, and what it finds is filed by cause:
//
//  - a flag: its operand. A header's copy of the flag goes with the member's.
//  - lists that lack the unit: the chain of neighbouring blocks.
//  - gaps: the block at which the listing of the unit begins, which is where
//    the lost def was. A virtual register without any def is one cause.
//
// Real reads go first, so that a cause goes to the read that needs it.
// Bookkeeping and partial reads then add only what is left. A part that has a
// value on every path counts as a real read, unless it is only moved around.
//
// Limits: two lost defs of one unit below the same block are one fault, and a
// def that was lost from several blocks may be several.

#pragma once

#include "dataflow/WideReads.h"
#include "diagnose/Fault.h"

namespace mirfix {

struct FaultOptions {
  bool Pedantic = false;
  bool FillClobbers = false;      ///< Also find the gaps that clobbers leave.
  bool MovesNeedAllLanes = false; ///< Even a spill or a copy needs every part.
  const WideReads *BeforePass = nullptr, *AfterPass = nullptr;
};

std::vector<Fault> findFaults(Analyses &Facts, FaultOptions Options);

} // namespace mirfix
