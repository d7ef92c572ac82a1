// Compares two runs in what the rest of the program can see: at each call and
// return the callee, the arguments, what was stored since the last one, and the
// caller's registers. Undefined bits of the earlier function may become
// anything.

#pragma once

#include "values/Machine.h"
#include "values/Outcome.h"

namespace mirfix::values {

/// A run's part in a difference.
struct Evidence {
  StepIndex Step = 0; ///< Zero if this run lacks what the other does.
  ArrayRef<Source> Sources = {};
  Bits Value = {};
};

struct Difference {
  Symptom Is;
  size_t Observation;
  Evidence Old, New;
  Register Reg = {};
  uint64_t Address = 0;
};

struct Agreement {
  size_t NumObservations = 0; ///< In which the two runs agree.
  std::optional<Difference> Differs;
  std::vector<Omission> Omissions;
};

Agreement compareRuns(const Machine &Old, const Machine &New);

} // namespace mirfix::values
