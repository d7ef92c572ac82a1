// Repairs that suit their own finding, but not the function as a whole.

#pragma once

#include "effects/Effects.h"

namespace mirfix {

/// Whether \p Block may not list \p Reg: while a function has PHIs, LLVM lets
/// an allocatable register into a block only from outside its ordinary edges.
bool forbidsLiveIn(const Effects &Fx, BlockIndex Block, MCRegister Reg);

/// Takes away every repair if an edge is hidden, and otherwise those that
/// would add a forbidden live-in.
void vetoRepairs(const Effects &Fx, std::vector<Finding> &Findings);

} // namespace mirfix
