#include "meanings/Arithmetic.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

using namespace llvm;

namespace mirfix::values {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

static double toDouble(uint64_t Value, uint64_t Width) {
  return Width == 32 ? bit_cast<float>(uint32_t(Value))
                     : bit_cast<double>(Value);
}

/// A double has room enough that rounding twice gives the right float.
static uint64_t fromDouble(double Value, uint64_t Width) {
  if (std::isnan(Value))
    return Width == 32 ? 0x7FC00000 : 0x7FF8000000000000;
  return Width == 32 ? bit_cast<uint32_t>(float(Value))
                     : bit_cast<uint64_t>(Value);
}

static uint64_t toInteger(double Value, uint64_t Width, bool IsSigned) {
  uint64_t Max = lowBits(Width - IsSigned);
  double Limit = std::ldexp(1, int(std::min<uint64_t>(Width, 64)) - IsSigned);
  if (std::isnan(Value) || (!IsSigned && Value < 0))
    return 0;
  if (std::abs(Value) >= Limit)
    return Value < 0 ? ~Max : Max;
  return IsSigned ? int64_t(Value) : uint64_t(Value);
}

static uint64_t computeFloat(Op Does, uint64_t A, uint64_t B, uint64_t C,
                             uint64_t D) {
  switch (Does) {
  case Op::SToF:
    return fromDouble(B == 32 ? float(int64_t(A)) : double(int64_t(A)), B);
  case Op::UToF:
    return fromDouble(B == 32 ? float(A) : double(A), B);
  case Op::FAdd:
    return fromDouble(toDouble(A, C) + toDouble(B, C), C);
  case Op::FSub:
    return fromDouble(toDouble(A, C) - toDouble(B, C), C);
  case Op::FMul:
    return fromDouble(toDouble(A, C) * toDouble(B, C), C);
  case Op::FDiv:
    return fromDouble(toDouble(A, C) / toDouble(B, C), C);
  case Op::Fma: {
    double X = toDouble(A, D), Y = toDouble(B, D), Z = toDouble(C, D);
    return fromDouble(D == 32 ? std::fma(float(X), float(Y), float(Z))
                              : std::fma(X, Y, Z),
                      D);
  }
  case Op::FSqrt:
    return fromDouble(std::sqrt(toDouble(A, B)), B);
  case Op::FConvert:
    return fromDouble(toDouble(A, B), C);
  default:
    return toInteger(toDouble(A, B), C, Does == Op::FToS);
  }
}

static uint64_t compute(Op Does, uint64_t A, uint64_t B, uint64_t C,
                        uint64_t D) {
  // clang-format off
  switch (Does) {
  case Op::And:        return A & B;
  case Op::Or:         return A | B;
  case Op::Xor:        return A ^ B;
  case Op::Not:        return ~A;
  case Op::Add:        return A + B;
  case Op::Sub:        return A - B;
  case Op::Mul:        return A * B;
  case Op::Div:        return B ? A / B : 0;
  case Op::Rem:        return B ? A % B : A;
  case Op::Shl:        return B < 64 ? A << B : 0;
  case Op::Shr:        return B < 64 ? A >> B : 0;
  case Op::Sar:        return int64_t(A) >> std::min<uint64_t>(B, 63);
  case Op::SExt:       return signExtended(A, B);
  case Op::SDiv:       return B ? uint64_t(Int128(int64_t(A)) / int64_t(B)) : 0;
  case Op::MulHU:      return UInt128(A) * B >> 64;
  case Op::MulHS:      return Int128(int64_t(A)) * int64_t(B) >> 64;
  case Op::Equal:      return A == B;
  case Op::Below:      return A < B;
  case Op::Clz:        return countl_zero(A);
  case Op::Ctz:        return countr_zero(A);
  case Op::Popcount:   return popcount(A);
  case Op::BitReverse: return reverseBits(A);
  case Op::BSwap:      return byteswap(A);
  default:             return computeFloat(Does, A, B, C, D);
  }
  // clang-format on
}

/// It may err only towards defined bits being called undefined.
static uint64_t undefinedBits(Op Does, Bits A, Bits B) {
  uint64_t Either = A.Undefined | B.Undefined;
  switch (Does) {
  case Op::And:
    return Either & (A.Value | A.Undefined) & (B.Value | B.Undefined);
  case Op::Or:
    return Either & (~A.Value | A.Undefined) & (~B.Value | B.Undefined);
  case Op::Xor:
  case Op::Not:
    return Either;
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    return Either | -Either;
  case Op::Shl:
  case Op::Shr:
  case Op::Sar:
  case Op::SExt:
  case Op::BitReverse:
  case Op::BSwap:
    return B.Undefined ? ~uint64_t(0)
                       : compute(Does, A.Undefined, B.Value, 0, 0);
  case Op::Equal:
  case Op::Below:
    return 1;
  default:
    return ~uint64_t(0);
  }
}

Bits apply(Op Does, Bits A, Bits B, Bits C, Bits D) {
  return {compute(Does, A.Value, B.Value, C.Value, D.Value),
          A.Undefined | B.Undefined | C.Undefined ? undefinedBits(Does, A, B)
                                                  : 0};
}

Order compareIntegers(uint64_t A, uint64_t B, uint64_t Width) {
  int64_t X = signExtended(A, Width), Y = signExtended(B, Width);
  return Order((X == Y) | (uint64_t(X) < uint64_t(Y)) << 1 | (X < Y) << 2);
}

Order compareFloats(uint64_t A, uint64_t B, uint64_t Width) {
  double X = toDouble(A, Width), Y = toDouble(B, Width);
  return X == Y ? Equal : X < Y ? Less : X > Y ? Greater : Unordered;
}

Order reversed(Order Answer) {
  return Answer & (Equal | Unordered) ? Answer : Order(Answer ^ Less);
}

bool wraps(Op Does, uint64_t A, uint64_t B, unsigned Width, bool IsSigned) {
  auto Widen = [&](uint64_t Value) -> UInt128 {
    return IsSigned ? Int128(signExtended(Value, Width))
                    : Value & lowBits(Width);
  };
  UInt128 Exact = Does == Op::Add   ? Widen(A) + Widen(B)
                  : Does == Op::Sub ? Widen(A) - Widen(B)
                  : Does == Op::Mul ? Widen(A) * Widen(B)
                  : Does == Op::Shl ? Widen(A) << (B & 63)
                                    : 0;
  return Exact != Widen(uint64_t(Exact));
}

} // namespace mirfix::values
