// Copies whose results are read blocks later, and branches that get predicated.

#include "runtime.h"

volatile U32 Port;

SUBJECT U32 rotate(U32 Count, U32 A, U32 B, U32 C) {
  for (; Count; --Count) {
    U32 Old = A;
    A = B, B = C, C = Old;
    if (A & 1)
      Port = opaque(B);
  }
  return A + 3 * B + 5 * C;
}

SUBJECT U32 keep(U32 A, U32 B, U32 C) {
  if (opaque(A) & 1)
    record(A);
  if (opaque(Port) & 2)
    record(B);
  return B - C;
}

SUBJECT U64 choose(U32 Choice, U64 A, U64 B) {
  if (Choice & 1) {
    U64 Old = A;
    A = B, B = Old;
    Port = Choice;
  }
  if (Choice & 2)
    Port = A;
  return Choice & 4 ? A : B + Port;
}

SUBJECT U32 commonDivisor(U32 A, U32 B) {
  while (A != B) {
    if (A > B)
      A -= B;
    else
      B -= A;
  }
  return A;
}

void run(void) {
  for (U32 I = 0; I < 16; ++I) {
    U32 A = opaque(I), B = opaque(A), C = opaque(B);
    record(rotate(I, A, B, C));
    record(keep(A, B, C));
    record(choose(I, (U64)A * B, (U64)B * C));
    record(commonDivisor(A >> 24 | 1, B >> 24 | 1));
  }
}

const U32 Expected = 0x5966df09;
