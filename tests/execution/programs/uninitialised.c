// Variables that are set on some paths, and read only on those.

#include "runtime.h"

volatile U32 Port = 77;

// Callers pass the same value for Set and Use; the compiler cannot know.
SUBJECT U32 word(U32 Set, U32 Use, U32 X) {
  U32 Value;
  if (Set)
    Value = Port * X + Port;
  Port = X;
  if (Use)
    Port = Value ^ Port;
  return Port;
}

SUBJECT U64 pair(U32 Set, U32 Use, U64 X) {
  U64 Value;
  if (Set)
    Value = X * Port + Port;
  Port = X >> 9;
  if (Use)
    X ^= Value + Port;
  return X;
}

SUBJECT U32 afterCall(U32 Set, U32 Use, U32 X) {
  U32 Value;
  X = opaque(X);
  if (Set)
    Value = opaque(X) + Port;
  Port = X;
  if (Use)
    Port = Value - Port;
  return Port;
}

SUBJECT U32 previous(U32 Count, U32 X) {
  U32 Last, Sum = 0;
  for (U32 I = 0; I < Count; ++I) {
    if (I & 2)
      Sum += Last * Port;
    if (I & 1)
      Last = opaque(X + I);
  }
  return Sum;
}

void run(void) {
  for (U32 I = 0; I < 16; ++I) {
    U32 X = opaque(I);
    record(word(I & 1, I & 1, X));
    record(pair(I & 2, I & 2, (U64)X * X));
    record(afterCall(I & 4, I & 4, X));
    record(previous(I, X));
  }
}

const U32 Expected = 0x56e1e86b;
