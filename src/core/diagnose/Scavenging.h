// Why LLVM's register scavenger has found no register.
//
// It steps backward from the end of a block, and takes a register of the class
// that is neither live where it is needed nor named while it is in use. Failing
// that, it spills one to an emergency slot, and dies if there is none.

#pragma once

#include "effects/Provenance.h"
#include "mirfix/model/Finding.h"
#include "support/LLVM.h"

namespace mirfix {

/// \p Reason is LLVM's fatal error, or its assertion.
bool isScavengerFailure(StringRef Reason);

/// The instruction that needs a register, and what holds each of its class.
/// With \p OldStackObjects, their number before the pass, the function is as
/// the pass has left it when it died. Otherwise it is from before the pass, and
/// there are only candidates. None if the state does not tell.
std::optional<Finding> explainScavenging(const MachineFunction &MF,
                                         const Provenance &Origin,
                                         StringRef Reason,
                                         std::optional<int> OldStackObjects);

} // namespace mirfix
