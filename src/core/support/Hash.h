#pragma once

#include <cstdint>

namespace mirfix {

/// Several times as fast as LLVM's hash_combine, and most of what comparing two
/// functions does.
inline uint64_t mix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash * 0xFF51AFD7ED558CCD + Value) * 0x9E3779B97F4A7C15;
  return Hash ^ Hash >> 29;
}

} // namespace mirfix
