// Known faults that should not fail a run. An entry has no line, operand or
// opcode, so it outlives work on the function.

#pragma once

#include "model/Report.h"
#include "support/LLVM.h"

namespace mirfix {

/// Paths are stored as seen from the folder of the baseline.
std::string writeBaseline(const Report &Findings, StringRef BaselinePath);

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Text);

/// An entry hides one finding or, without a function, all of its pass and rule.
/// One that finds none in what was checked is stale.
void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath);

} // namespace mirfix
