// What an opcode computes, as a tree. docs/values.md has the language.

#pragma once

#include "meanings/Arithmetic.h"
#include "support/LLVM.h"

#include <array>

namespace mirfix::values {

struct Node {
  Op Does;
  /// A constant, or which operand, register or local. For a loop: its local.
  uint64_t Number = 0;
  std::array<const Node *, 4> Args = {};
};

struct Meaning {
  static constexpr unsigned MaxLocals = 256, MaxOperands = 32;

  const Node *Body = nullptr;
  uint64_t Id = 0;          ///< Tells the entries of a table apart.
  unsigned NumOperands = 0; ///< Without the list.
  bool HasList = false;
  bool Calls = false, Returns = false;

  // What it may write. The bit after the operands' stands for the list.
  uint64_t WrittenOperands = 0;
  bool WritesOptional = false;
  SmallVector<unsigned, 2> WrittenRegisters;

  /// Whether all that it does is `d = s`.
  bool isAssignment() const {
    return Body->Does == Op::Assign && Body->Args[0]->Does == Op::Operand &&
           Body->Args[1]->Does == Op::Operand;
  }
};

} // namespace mirfix::values
