// Which predicated instructions run together, and which never do.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/Register.h"

namespace mirfix {

/// What a predicated instruction tests. The lowest bit of the code negates it.
struct Predicate {
  const MachineOperand *Tested;
  unsigned Code;
};

/// A test of one value of a predicate register. They can be compared within a
/// block, until that register changes; after that a test is another condition.
class Condition {
public:
  /// Always true.
  Condition() = default;
  Condition(unsigned Test, bool Negated) : Id(2 * (Test + 1) + Negated) {}

  explicit operator bool() const { return Id; }
  Condition opposite() const {
    assert(Id && "nothing runs under the opposite of always");
    return {Id / 2 - 1, !(Id % 2)};
  }
  bool excludes(Condition Other) const { return Id && (Id ^ 1) == Other.Id; }
  /// Whether \p Other is sure to hold if this does.
  bool implies(Condition Other) const { return !Other || *this == Other; }
  auto operator<=>(const Condition &) const = default;

private:
  unsigned Id = 0;
};

} // namespace mirfix
