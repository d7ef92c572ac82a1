// Implicit defs that an opcode has and an instruction does not name. Some
// passes drop one that the instruction no longer performs, so it counts only
// where a read finds nothing live and the instruction is the last that may have
// written.

#pragma once

#include "diagnose/Fault.h"

namespace mirfix {

struct OmittedDef {
  InstrIndex Instr;
  Register Reg;
  EventList Reads;
};

/// Takes from \p Faults those that such a def explains.
std::vector<OmittedDef> takeOmittedDefs(Analyses &Facts,
                                        std::vector<Fault> &Faults);

} // namespace mirfix
