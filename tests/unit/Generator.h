// Random functions with right liveness, and random damage to them. It shares no
// code with mirfix.

#pragma once

#include "Machines.h"

#include <random>

namespace mirfix::test {

enum class Registers { Physical, Virtual, SSA };

/// Unlike the standard distributions, this is the same everywhere.
class Dice {
public:
  explicit Dice(unsigned Seed) : Engine(Seed) {}
  unsigned below(size_t Limit) { return Engine() % Limit; }
  bool chance(unsigned Percent) { return below(100) < Percent; }
  template <typename T> const T &pick(const std::vector<T> &From) {
    return From[below(From.size())];
  }

private:
  std::mt19937 Engine;
};

std::string makeFunction(const Machine &Target, Registers Kind, Dice &Random);

/// Makes one change to the text. With \p OnlyAnnotations it touches nothing but
/// kill flags and live-in lists, so every value is still there.
void damage(std::string &Text, const Machine &Target, bool OnlyAnnotations,
            Dice &Random);

} // namespace mirfix::test
