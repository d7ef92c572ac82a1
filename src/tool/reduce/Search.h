// Makes a text smaller for as long as something still holds of it.
//
// Each kind of cut is tried on all its places at once, then on halves, and so
// on down to single places, from the end of the text to its start. The kinds
// are repeated until none helps. Candidates are tried side by side, but the
// first in order is taken, so the result does not depend on the number of jobs.

#pragma once

#include "reduce/Case.h"
#include "system/Progress.h"

namespace mirfix {

/// What a reduction may spend. While it lives, Ctrl-C only ends the search.
class Budget {
public:
  /// \p Seconds may be zero, for no limit.
  Budget(unsigned Jobs, unsigned Seconds, bool ShowProgress);
  ~Budget();

  /// Whether less than this share of the time is used, and nobody interrupted.
  bool lasts(double Share = 1);
  /// Why lasts() has said no, if it has.
  StringRef whyShort() const { return WhyShort; }
  double secondsUsed() const;

  const unsigned Jobs;
  Progress Meter;

private:
  unsigned Seconds;
  std::chrono::steady_clock::time_point Start;
  StringRef WhyShort;
};

/// \p Holds runs in a worker, and may crash.
std::string shrink(std::string Text, ArrayRef<CutFinder> Kinds,
                   llvm::function_ref<bool(StringRef)> Holds, Budget &Limits);

} // namespace mirfix
