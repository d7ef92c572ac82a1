// The ways out of a function: early returns that shrink-wrapping uses, tail
// calls, calls that never return, and reads of the return address.

int next(int);
int six(int, int, int, int, int, int);
double scale(double);
void fill(void *, unsigned);
_Noreturn void fail(int);

int early(int *P, int A) {
  if (!P)
    return A;
  if (*P < A)
    return -1;
  return next(*P) + next(A) * *P;
}

double earlyLarge(int Go, double X, int A, int B) {
  if (!Go)
    return X;
  char Buffer[40000];
  fill(Buffer, A * B);
  return scale(X) * X + Buffer[B];
}

int callInColdLoop(const int *P, int Count) {
  int Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += __builtin_expect(P[I] < 0, 0) ? next(Sum) : P[I];
  return Sum;
}

int tail(int A, int B) { return A > B ? next(A) : B; }
int tailAfterCall(int A, int B) { return next(next(A) + B); }
int tailIndirect(int (*F)(int, int, int, int), int A, int B, int C) {
  return F(next(A), B, C, A);
}
int tailOnStack(int A, int B, int C, int D, int E, int F) {
  return six(B, A, D, next(C), F, E);
}

int checked(int A, int B) {
  if (A < 0)
    fail(next(B) + A);
  return A + B;
}
_Noreturn void forever(int A, int B) {
  for (;;)
    A = next(A) + B;
}
__attribute__((nothrow)) _Noreturn void giveUp(int A) { fail(next(A) * A); }
int trapping(int A) {
  if (next(A) == A)
    __builtin_trap();
  return A;
}

void *caller(void) { return __builtin_return_address(0); }
void *callerAfterCall(int A) {
  return next(A) ? __builtin_return_address(0) : __builtin_frame_address(0);
}
void *callersCaller(void) { return __builtin_return_address(1); }

void saveAll(int A) {
  __builtin_unwind_init();
  next(A);
}

#if defined(__hexagon__) || defined(__i386__) || defined(__x86_64__)
void unwind(long Offset, void *Handler) {
  __builtin_unwind_init();
  if (next(Offset))
    __builtin_eh_return(Offset, Handler);
}
#endif

__attribute__((returns_twice)) int mark(void *);
int twice(void *Place, int A) { return mark(Place) ? next(A) + A : A; }
