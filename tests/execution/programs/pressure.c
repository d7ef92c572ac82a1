// More live values than registers, and a frame too large for short offsets.

#include "runtime.h"

#define STIR(A, B, C, D)                                                       \
  (A += B, D ^= A, D = D << 9 | D >> 23, C += D, B ^= C, B = B << 5 | B >> 27)

SUBJECT U32 words(U32 Rounds, U32 X) {
  U32 A = X, B = X * 3, C = ~X, D = X >> 3, E = X + 9, F = X << 4, G = X * X;
  U32 H = 1, I = 2, J = 3, K = 4, L = 5, M = 6, N = 7, O = 8, P = 9;
  for (; Rounds; --Rounds) {
    STIR(A, E, I, M), STIR(B, F, J, N);
    if (A & 1)
      STIR(C, G, K, O), D = opaque(D);
    else
      STIR(D, H, L, P);
    STIR(A, F, K, P), STIR(C, H, I, N);
  }
  return A + B + C + D + (E ^ F ^ G ^ H) + I + J + K + L + (M ^ N ^ O ^ P);
}

SUBJECT U64 largeFrame(U32 Count, U64 A, U64 B) {
  volatile U32 Far[1500];
  U64 C = A ^ B, D = A - B, E = A * 5, F = B * 9;
  Far[0] = Far[1499] = Count;
  for (U32 I = 0; I < Count; ++I) {
    A += B ^ Far[1499], C += D ^ A, E += F ^ C;
    if (E & 2)
      Far[1499] = opaque(E);
    B += E >> 3, D += B << 1, F += D ^ Far[0];
  }
  return A ^ B ^ C ^ D ^ E ^ F;
}

void run(void) {
  for (U32 I = 0; I < 10; ++I) {
    U32 X = opaque(I);
    record(words(I, X));
    record(largeFrame(I, (U64)X * X, (U64)X << 17));
  }
}

const U32 Expected = 0x46879882;
