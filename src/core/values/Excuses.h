// What a pass may know about a read, and the runs do not.

#pragma once

#include "values/Cause.h"

namespace mirfix::values {

/// The register allocator leaves out the spill of an undefined value, and the
/// KILL that remains does not say which slot now holds nothing.
bool mayReadUnsetSlot(const Machine &Old, const Trail &Steps);

/// Whether the two values come from different comparisons, of which one is
/// forced.
bool isForcedOnOneSide(const Machine &Old, const Machine &New,
                       const Trail &Steps);

/// Whether the old value and the new one may be equal, or the difference may
/// not matter, because of what opcodes without a meaning do.
bool mayBeExplainedByOpcodes(const Machine &Old, const Machine &New,
                             const Trail &Steps);

/// Whether the run went through a pseudo without a meaning that the pass has
/// expanded, before the observation. What it then does may be just that.
bool expandsMacro(const Machine &Old, size_t Observation,
                  const Changes &Changed);

} // namespace mirfix::values
