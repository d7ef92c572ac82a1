// 64-bit arithmetic: register pairs, carries, and halves that part company.

#include "runtime.h"

SUBJECT U64 multiplyHigh(U64 A, U64 B) {
  U64 Low = (U64)(U32)A * (U32)B;
  U64 Left = (A >> 32) * (U32)B + (Low >> 32);
  U64 Right = (U32)A * (B >> 32) + (U32)Left;
  return (A >> 32) * (B >> 32) + (Left >> 32) + (Right >> 32);
}

SUBJECT U64 divide(U64 Dividend, U64 Divisor) {
  U64 Quotient = 0, Rest = 0;
  for (int Bit = 63; Bit >= 0; --Bit) {
    Rest = Rest << 1 | (Dividend >> Bit & 1);
    if (Rest >= Divisor) {
      Rest -= Divisor;
      Quotient |= (U64)1 << Bit;
    }
  }
  return Quotient ^ Rest << 7;
}

SUBJECT U64 mixHalves(U64 A, U64 B, U32 Rounds) {
  for (; Rounds; --Rounds) {
    if (A & 4)
      A = A << 32 | opaque(B >> 32);
    else
      B = (B & 0xffffffff00000000) | (U32)(A >> 29);
    A += B;
  }
  return A ^ B;
}

U64 Shared;

// On ARM, ldrexd and strexd take a pair of core registers.
SUBJECT U64 exchange(U64 A, U32 Times) {
#if defined(__arm__)
  for (; Times; --Times)
    A += __atomic_fetch_add(&Shared, A, __ATOMIC_RELAXED);
#else
  for (; Times; --Times) {
    U64 Old = Shared;
    Shared += A;
    A += Old;
  }
#endif
  return A;
}

void run(void) {
  U64 A = 0x0123456789abcdef;
  for (U32 I = 0; I < 24; ++I) {
    U64 B = (U64)opaque(I) << 32 | opaque(~I);
    record(multiplyHigh(A, B));
    record(divide(A, B >> 2 * I | 1));
    record(exchange(B, I & 3));
    A = mixHalves(A, B, I & 7);
    record(A);
  }
}

const U32 Expected = 0x27df900a;
