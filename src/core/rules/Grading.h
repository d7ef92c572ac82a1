// The one place that grades a repair. A rule makes an offer, with the other
// reading that it knows of; docs/rules.md defines the grades.

#pragma once

#include "diagnose/Readings.h"

namespace mirfix {

/// Gives \p Found the repair and its grade, or says why it has none.
/// \p HidesEdge: a successor list leaves out a path.
void grade(const Effects &Fx, bool HidesEdge, Finding &Found,
           std::string Summary, std::vector<Edit> Edits,
           const std::optional<Doubt> &Other);

/// Whether \p Block may not list \p Reg: while a function has PHIs, LLVM lets
/// an allocatable register into a block only from outside its ordinary edges.
bool forbidsLiveIn(const Effects &Fx, BlockIndex Block, MCRegister Reg);

} // namespace mirfix
