// The operations that meanings are made of, on bits that may be undefined.

#pragma once

#include "support/Hash.h"

namespace mirfix::values {

struct Bits {
  uint64_t Value = 0;
  uint64_t Undefined = 0; ///< A mask. Where it is set, Value is junk.

  static Bits undefined() { return {0, ~uint64_t(0)}; }
  Bits operator&(uint64_t Mask) const {
    return {Value & Mask, Undefined & Mask};
  }
  Bits byte(unsigned At) const {
    return Bits{Value >> 8 * At, Undefined >> 8 * At} & 0xFF;
  }
  Bits withByte(unsigned At, Bits New) const {
    Bits Rest = *this & ~(0xFFULL << 8 * At);
    return {Rest.Value | New.Value << 8 * At,
            Rest.Undefined | New.Undefined << 8 * At};
  }
  /// Whether a pass may turn \p Old into this: it keeps every defined bit.
  bool refines(Bits Old) const {
    return !(((Value ^ Old.Value) | Undefined) & ~Old.Undefined);
  }
  uint64_t hash() const { return mix(Value, Undefined) >> 1; }
  bool operator==(const Bits &) const = default;
};

inline uint64_t lowBits(uint64_t Count) {
  return Count >= 64 ? ~uint64_t(0) : (uint64_t(1) << Count) - 1;
}

inline int64_t signExtended(uint64_t Value, uint64_t Width) {
  unsigned Rest = Width && Width < 64 ? 64 - Width : 0;
  return int64_t(Value << Rest) >> Rest;
}

// clang-format off
enum class Op : uint8_t {
  // Functions of their arguments.
  And, Or, Xor, Not, Add, Sub, Mul, Div, Rem, Shl, Shr, Sar, SExt, SDiv, MulHU,
  MulHS, Equal, Below, Clz, Ctz, Popcount, BitReverse, BSwap, SToF, UToF,
  // The same, on floats.
  FAdd, FSub, FMul, FDiv, Fma, FSqrt, FConvert, FToS, FToU,
  // These need a machine.
  Compare, FCompare, Unknown, Number, Undefined, Local, Field, Select, If, Then,
  For, Assign, Load, Store, Goto, Call, Return, Opaque, Trap, Size, Same, Names,
  Count,
  // Operands: by position, as the variable of a loop, and by role or name.
  Operand, Element, Optional, Tested, Register,
};
// clang-format on

inline bool isPure(Op Does) { return Does < Op::Compare; }
inline bool isOperand(Op Does) { return Does >= Op::Operand; }

/// The answers of `compare` and `fcompare`.
enum Order : uint8_t {
  Greater = 0,
  Equal = 1,
  UnsignedLess = 2,
  SignedLess = 4,
  Less = UnsignedLess | SignedLess,
  Unordered = 8
};

Order compareIntegers(uint64_t A, uint64_t B, uint64_t Width);
Order compareFloats(uint64_t A, uint64_t B, uint64_t Width);
/// The answer for the operands the other way round.
Order reversed(Order Answer);

Bits apply(Op Does, Bits A, Bits B, Bits C, Bits D);

/// Whether an Add, Sub, Mul or Shl does not fit \p Width bits.
bool wraps(Op Does, uint64_t A, uint64_t B, unsigned Width, bool IsSigned);

} // namespace mirfix::values
