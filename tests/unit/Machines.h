// A few instructions of each target, for making random functions.

#pragma once

#include <string>
#include <vector>

namespace mirfix::test {

/// In a form, "<h" reads a half and ">h" writes one; "p" is a pair and "c" the
/// condition. "&" reads the first result again, and "@" is a block.
struct Machine {
  std::string Name, Triple;
  std::vector<std::string> Halves; ///< Eight. Calls preserve the last four.
  std::vector<std::string> Pairs;
  std::string Condition;
  std::string HalfClass, PairClass, Low, High;
  std::string SetHalf, SetCondition;
  std::vector<std::string> Plain, Predicated;
  std::string Call, Branch, Jump, Return;
  std::string GroupHead; ///< Opens a bundle of predicated instructions.
  bool HasPackets = false;
  bool AllocatesCondition = false;
};

const std::vector<Machine> &machines();

} // namespace mirfix::test
