// Defaults that a predicated def may replace, and values that shift in a
// packet.

#include "runtime.h"

volatile U32 Port = 11;

SUBJECT U32 loadOr(U32 Choice, U32 X) {
  U32 First = X * 7, Second = X ^ 0x55, Third = 9;
  if (Choice & 1)
    First = Port;
  if (Choice & 2)
    Second = Port;
  if (Choice & 4)
    Third = Port;
  return (First * Second ^ Third) + X * Choice;
}

SUBJECT U32 afterCall(U32 A, U32 B) {
  U32 Hash = opaque(A), Value = B * 3;
  if (Hash & 1)
    Value = Port;
  return (Hash > B ? Value ^ Hash : Value - A) * Hash;
}

SUBJECT U64 wider(U32 Choice, U64 A) {
  U64 Value = A * A;
  if (Choice & 1)
    Value = A + Choice;
  return Value ^ A >> 7;
}

SUBJECT U32 shift(U32 Count, U32 A, U32 B, U32 C) {
  for (; Count; --Count) {
    U32 Next = A + (B ^ C);
    if (Next & 4)
      Port = A;
    A = B + 1, B = C ^ Count, C = Next;
  }
  return A ^ B * C;
}

void run(void) {
  for (U32 I = 0; I < 16; ++I) {
    U32 A = opaque(I), B = opaque(A);
    record(loadOr(I, A));
    record(afterCall(A, B));
    record(wider(I, (U64)A * B));
    record(shift(I, A, B, ~A));
  }
}

const U32 Expected = 0x83a9f34e;
