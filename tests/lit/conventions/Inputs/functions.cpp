// A function of each shape that conventions or frames treat apart. Those in
// the first half have the convention CC, if that is given.

#ifdef CC
#define CONVENTION __attribute__((CC))
#else
#define CONVENTION
#endif

struct Big {
  long Words[5];
};
typedef CONVENTION long Many(long, long, long, long, long, long, long, long,
                             long, long);

extern "C" {
long plain(long) noexcept;
void fill(void *) noexcept;
int setjmp(void *) noexcept __attribute__((returns_twice));
Many many;
CONVENTION long one(long);
CONVENTION double real(double);
CONVENTION Big big(Big);

CONVENTION long manyArguments(long A, long B, long C, long D, long E, long F,
                              long G, long H, long I, long J) {
  return many(J, I, H, G, F, E, D, C, B, plain(A) + J);
}
CONVENTION Big structReturn(Big A) {
  A.Words[1] = big(A).Words[2];
  return A;
}
CONVENTION double floats(double A, float B) { return real(A) * B + A; }
CONVENTION long conditionalTailCall(long A) { return A > 3 ? one(A) : A; }
long indirect(Many *Callee, long A) {
  return plain(A + Callee(1, 2, 3, 4, 5, 6, 7, 8, 9, A));
}
CONVENTION long landingPad(long A, long B) {
  try {
    return one(A) + B;
  } catch (int) {
    return plain(B) + A;
  }
}

#ifdef HANDLER
__attribute__((HANDLER)) void handler(HANDLER_ARGUMENTS) { plain(1); }
#endif

#ifndef CC
long varargs(int Count, ...) {
  __builtin_va_list List;
  __builtin_va_start(List, Count);
  fill(&List);
  return __builtin_va_arg(List, long) + Count;
}
long dynamicFrame(long Size) {
  alignas(64) char Aligned[64];
  fill(Aligned);
  fill(__builtin_alloca(Size));
  return Size;
}
long largeFrame(long A) {
  char Bytes[70000];
  fill(Bytes);
  return plain(Bytes[A] + A);
}
long jumps(void *Buffer, long A) { return setjmp(Buffer) ? plain(A) : A; }
#endif

#if !defined(CC) && !defined(NO_TLS)
extern __thread long Shared;
static __thread long Local, Other;
long threadLocal(long A) { return Shared += Local++ + Other++ + A; }
#endif
}
