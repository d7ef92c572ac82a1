// Known faults that should not fail a run. An entry has no line and no block
// number, so it outlives changes elsewhere in the function.

#pragma once

#include "model/Report.h"
#include "support/LLVM.h"

namespace mirfix {

/// Paths are stored as seen from the folder of the baseline.
std::string writeBaseline(const Report &Findings, StringRef BaselinePath);

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Text);

/// Each entry hides one finding. One that finds none in a function that was
/// checked is stale.
void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath);

} // namespace mirfix
