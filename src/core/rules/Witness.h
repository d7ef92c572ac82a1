// Puts the run that shows a miscompile into words.

#pragma once

#include "rules/RuleContext.h"

namespace mirfix {

std::string spelled(values::Bits Value);

/// Gives the finding its witness, and notes that tell it.
void addWitness(const RuleContext &C, const values::Cause &Why, Finding &Found);

} // namespace mirfix
