// Puts a probe behind each machine pass of a compiler's finished pipeline.
//
// TargetPassConfig::insertPass would miss the passes that are not registered,
// as those under development often are, and would take part in scheduling. A
// probe that comes afterwards cannot move a pass or an analysis.

#pragma once

#include "blame/Pipeline.h"

#include <functional>

namespace llvm {
class Function;
class Pass;
} // namespace llvm

namespace mirfix {

/// The number is an index into the passes.
using ProbeAction = std::function<void(llvm::Function &, unsigned After)>;

/// Probes the pipeline that holds \p Member, which must not be running yet, and
/// returns its machine passes in order.
std::vector<MachinePass> insertProbes(llvm::Pass &Member,
                                      const ProbeAction &Action);

} // namespace mirfix
