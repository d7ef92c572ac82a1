// Wide registers of which only a part is ever written.

#include "runtime.h"

typedef float Floats __attribute__((vector_size(8)));
typedef U32 Words __attribute__((vector_size(8)));

#define LOW_ONLY(Type, X) __builtin_shufflevector((Type){X}, (Type){X}, 0, -1)
#define HIGH_ONLY(Type, X) __builtin_shufflevector((Type){X}, (Type){X}, -1, 0)

SUBJECT Words addWords(Words A, Words B) { return A + B; }

SUBJECT Words lowWord(U32 Unused, U32 X) { return LOW_ONLY(Words, X); }

SUBJECT Words highWord(U32 X) { return HIGH_ONLY(Words, X); }

SUBJECT U32 passWords(U32 A, U32 B) {
  return addWords(HIGH_ONLY(Words, A), HIGH_ONLY(Words, B))[1];
}

SUBJECT Words eitherWord(U32 Choice, U32 X, Words Whole) {
  if (Choice & 1)
    return LOW_ONLY(Words, X);
  return addWords(Whole, LOW_ONLY(Words, Choice));
}

SUBJECT Words sumWords(U32 Count, U32 X, Words Step) {
  Words Sum = LOW_ONLY(Words, X);
  for (; Count; --Count)
    Sum = (Sum + Step) ^ (Sum >> 3);
  return Sum;
}

// The floats are only moved, so that no target needs a library for them.
SUBJECT Floats lowFloat(float Unused, float X) { return LOW_ONLY(Floats, X); }

SUBJECT Floats highFloat(float X) { return HIGH_ONLY(Floats, X); }

SUBJECT U32 passFloats(float A, float B) {
  return addWords((Words)HIGH_ONLY(Floats, A), (Words)HIGH_ONLY(Floats, B))[1];
}

static float asFloat(U32 X) { return __builtin_bit_cast(float, X >> 2); }

void run(void) {
  for (U32 I = 0; I < 12; ++I) {
    U32 A = opaque(I), B = opaque(A);
    record(lowWord(A, B)[0]);
    record(highWord(A)[1]);
    record(passWords(A, B));
    record(eitherWord(I, A, (Words){A, B})[0]);
    record(sumWords(I, A, (Words){B, A})[0]);
    record(((Words)lowFloat(asFloat(A), asFloat(B)))[0]);
    record(((Words)highFloat(asFloat(B)))[1]);
    record(passFloats(asFloat(A), asFloat(B)));
  }
}

const U32 Expected = 0x8e9a5080;
