// Values that cross calls: recursion, stack arguments, indirect and tail calls.

#include "runtime.h"

SUBJECT U32 tree(U32 Depth, U32 X) {
  if (!Depth)
    return X;
  U32 Left = tree(Depth - 1, X + 1);
  return Left * 3 ^ tree(Depth - 1, opaque(Left)) ^ X;
}

SUBJECT U64 many(U32 A, U64 B, U32 C, U32 D, U64 E, U32 F, U32 G) {
  U32 First = opaque(A ^ G);
  if (First & 1)
    B += opaque(C) * (U64)D;
  return (B ^ E) + opaque(F) + First + C;
}

SUBJECT U32 tail(U32 A, U32 B) {
  if (A & 8)
    return B;
  return A & 1 ? opaque(A + B) : tree(A & 3, B);
}

SUBJECT U32 dispatch(U32 Kind, U32 A, U32 B, U32 (*Callee)(U32, U32)) {
  switch (Kind & 7) {
  case 0:
    return Callee(A, B) + A;
  case 1:
    A = opaque(B);
    break;
  case 2:
    B ^= opaque(A);
    break;
  case 3:
    return B - A;
  case 5:
    A = Callee(B, A);
    break;
  }
  return A * 5 + B;
}

void run(void) {
  for (U32 I = 0; I < 24; ++I) {
    U32 A = opaque(I), B = opaque(A);
    record(tree(I & 3, A));
    record(many(A, (U64)A * B, B, I, (U64)B << 20, ~A, A - B));
    record(tail(I, B));
    record(dispatch(I, A, B, tail));
  }
}

const U32 Expected = 0x139db5ff;
