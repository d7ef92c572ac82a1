// A function before and after a pass: each read is the same, changed or
// unknown.

#pragma once

#include "values/Changes.h"
#include "values/Outcome.h"

namespace mirfix::values {

class Comparison {
public:
  /// \p IsThorough follows every changed block, without a sign of a fault.
  Comparison(const Program &Before, const Program &After, bool IsThorough);

  const Program &Before, &After;

  /// The first difference that shows the pass to be wrong.
  const std::optional<Cause> &cause() const { return Result.Found; }
  const std::set<Omission> &omissions() const { return Result.Omissions; }
  Verdict verdictOn(InstrIndex Reader) const { return Result.Verdicts[Reader]; }
  ReadCounts counts() const;

  /// The same place in the earlier function, if it can be told.
  std::optional<Site> counterpart(Site Where) const;

private:
  Changes Changed;
  Outcome Result;
};

} // namespace mirfix::values
