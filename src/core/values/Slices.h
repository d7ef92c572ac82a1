// The steps of a run that something depends on.

#pragma once

#include "values/Observations.h"

namespace mirfix::values {

/// Where the search for a difference's causes begins. Memory is read as the
/// stores have left it, so one that may have gone elsewhere is among them,
/// and so is all that has a predicate. \p WithPath adds the branches.
std::vector<StepIndex> rootsOf(const Trace &Run, const Evidence &Seen,
                               size_t Observation, bool WithPath);

/// In the order of the run.
std::vector<StepIndex>
closureOf(const Trace &Run, std::vector<StepIndex> Work,
          llvm::function_ref<bool(const Source &)> Follows = nullptr);

} // namespace mirfix::values
