// From a fault to the smallest test that shows it.

#pragma once

#include "reduce/Start.h"

namespace mirfix {

struct Reduction {
  std::string Test;
  std::vector<std::string> Notes;
};

/// After \p Seconds or Ctrl-C it gives the best so far.
Expected<Reduction> reduce(const Start &From, WorkerLimits Limits,
                           bool ShowProgress);

} // namespace mirfix
