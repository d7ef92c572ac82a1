// The blocks that further runs should pass. Even runs that agree may show that
// a computation gets other inputs than before the pass, that a branch goes
// another way, or that other memory is touched. Each is a sign of a
// fault which another path would bring out.

#pragma once

#include "values/Changes.h"
#include "values/Machine.h"
#include "values/Outcome.h"

namespace mirfix::values {

class Suspects {
public:
  using Place = std::pair<const Machine *, BlockIndex>;

  /// \p WantsAll also suspects what the pass may well mean to change.
  Suspects(const Machine &Old, const Machine &New, const Changes &Changed,
           bool WantsAll)
      : Old(Old), New(New), Changed(Changed), WantsAll(WantsAll) {}

  /// Up to so many observations. Gives what the later function has computed
  /// from other inputs.
  SmallVector<InstrIndex> lookAtRuns(size_t NumObservations);
  void addSign(const Machine &Side, BlockIndex Block) {
    add(Signs, {&Side, Block});
  }
  bool hasSign() const { return !Signs.empty(); }

  Place pick(Dice &Chance, const IndexedVector<InstrIndex, Verdict> &Verdicts);

private:
  static void add(std::vector<Place> &To, Place More);
  void lookAtPaths(size_t NumObservations);
  void lookAtAccesses(size_t NumObservations);

  const Machine &Old, &New;
  const Changes &Changed;
  bool WantsAll;
  /// With a sign; rewritten or not reached; merely changed.
  std::vector<Place> Signs, Likely, Others;
};

} // namespace mirfix::values
