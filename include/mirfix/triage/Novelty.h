// Which findings a pass brought. Passes renumber, re-encode, copy and bundle
// the code around a fault, so a finding is known by its register, and is new
// only if that register now has more findings than before.

#pragma once

#include "mirfix/analysis/Effects.h"

#include <map>

namespace mirfix {

class Novelty {
public:
  /// Takes the findings of a function's next state; gives the new ones.
  std::vector<size_t> advance(ArrayRef<Finding> Findings, const Effects &Fx);

private:
  using Shape = std::tuple<std::string, std::string, unsigned>;
  struct Tally {
    unsigned Count = 0;
    bool HasError = false;
  };

  std::map<std::string, Tally> ByRegister;
  /// So that a fault that a bundle hides for a while does not come back as new.
  std::map<Shape, unsigned> MostSeen;
};

} // namespace mirfix
