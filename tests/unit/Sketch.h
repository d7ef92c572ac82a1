// A random function before it is printed.

#pragma once

#include <string>
#include <vector>

namespace mirfix::test::sketch {

// Registers 0 to 7 are halves, 8 to 11 pairs, and 12 is the condition.
constexpr unsigned FirstPair = 8, Condition = 12, NumRegisters = 13;
constexpr unsigned Volatile = 0xF | 1U << Condition;

struct Operand {
  unsigned Reg;
  bool IsDef;
  std::string SubReg = {};
  bool Ends = false, Undef = false, Internal = false;
};

struct Instr {
  std::string Form; ///< With "{}" for each operand.
  std::vector<Operand> Operands;
  bool IsCall = false;
};

using Step = std::vector<Instr>;

struct Block {
  std::vector<Step> Steps;
  std::vector<unsigned> Succs;
  unsigned LiveIn = 0;
};

} // namespace mirfix::test::sketch
