#pragma once

#include <cstdint>

namespace mirfix {

/// Several times as fast as LLVM's hash_combine, and most of what comparing two
/// functions does.
inline uint64_t mix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash * 0xFF51AFD7ED558CCD + Value) * 0x9E3779B97F4A7C15;
  return Hash ^ Hash >> 29;
}

/// Numbers that look random, and are the same on every host.
class Dice {
public:
  explicit Dice(uint64_t Seed = 0) : State(Seed << 32) {}

  uint64_t next() { return mix(mix(1, ++State), 0); }
  uint64_t below(uint64_t Limit) { return (next() >> 16) % Limit; }

private:
  uint64_t State;
};

} // namespace mirfix
