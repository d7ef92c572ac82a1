// Who may read a register of which a part is not live.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

/// Spills and copies take a register whole, whatever part of it is in use. So
/// may any store to the stack that does not say what it writes.
bool mayMoveUndefinedPart(const Effects &Fx, const Event &Use);

} // namespace mirfix
