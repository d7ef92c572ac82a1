// Calls that keep only the lower part of a register, as AArch64's keep d8 and
// not q8. Units cannot show that: both registers have the same ones.
//
// Facts, for each such register that is read: whether it may hold a value that
// was written whole, and a call that may have cut one off. Step: a def starts
// afresh, and such a call cuts. Join: union, forward. A read after a cut is a
// fault of that call.

#pragma once

#include "diagnose/Fault.h"

namespace mirfix {

std::vector<Fault> findLostUpperParts(Analyses &Facts);

} // namespace mirfix
