// What makes two findings the same one: across passes, across the rounds of a
// repair, and in a baseline. It has no place, since every edit moves those.
// Whoever knows more, such as the line, pairs that with it.

#pragma once

#include "mirfix/model/Finding.h"

#include <tuple>

namespace mirfix {

struct Identity {
  std::string Rule;
  std::string Register; ///< "%" for any virtual one: their numbers change.
  std::string Opcode;

  static Identity of(const Finding &Found) {
    return {Found.Rule, Found.Register.starts_with('%') ? "%" : Found.Register,
            Found.Opcode};
  }

  auto operator<=>(const Identity &) const = default;
  auto fields() { return std::tie(Rule, Register, Opcode); }
};

/// The instruction that stands for a finding, if it has one.
inline Site anchorOf(const Finding &Found) {
  return Found.Where.Instr != Site::None || Found.Reads.empty()
             ? Found.Where
             : Found.Reads.front();
}

} // namespace mirfix
