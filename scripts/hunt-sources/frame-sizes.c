// Frames that are huge, realigned or of dynamic size, with many values live
// where the prologue and far offsets need a scratch register.

void fill(void *, unsigned);
int next(int);

#define SIZED(Size, Align)                                                     \
  int fixed##Size##x##Align(int A, int B, int C, int D, int E, int F) {        \
    _Alignas(Align) int Buffer[Size];                                          \
    fill(Buffer, A);                                                           \
    int G = next(B), H = next(C), I = next(G ^ H);                             \
    return Buffer[D] + Buffer[Size - 1] * E + (F ^ G) * (H - I) + A * B;       \
  }                                                                            \
  int leaf##Size##x##Align(int A, int B, int C, int D) {                       \
    _Alignas(Align) volatile int Buffer[Size];                                 \
    Buffer[0] = A, Buffer[Size / 2] = B, Buffer[Size - 1] = C;                 \
    return Buffer[D] + A * B - C;                                              \
  }
SIZED(200, 4)
SIZED(1100, 64)
SIZED(20000, 4)
SIZED(300000, 4096)

int dynamic(unsigned Count, int A, int B) {
  int Buffer[Count];
  fill(Buffer, Count);
  return Buffer[A] + next(B) * A;
}

// It needs a base pointer beside the frame pointer.
int dynamicAndAligned(unsigned Count, int A, long long B, int C, int D) {
  _Alignas(128) char Fixed[5000];
  int Sum = 0;
  for (unsigned I = 1; I < Count; ++I) {
    int Buffer[I];
    fill(Buffer, A), fill(Fixed, C);
    Sum += Buffer[I / 2] * (int)(B >> I) + Fixed[D];
  }
  return Sum;
}

void *allocaOnOnePath(unsigned Count, void **Out) {
  if (Count > 16)
    fill(__builtin_alloca_with_align(Count, 512), Count);
  return *Out;
}

#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11)
#define LOAD(N) int A##N = P[N], B##N = P[N + 12], C##N = P[N + 24];
#define STORE(N) Far[N * 700] = A##N, P[N] = B##N, P[N + 1] = C##N;
void spillsBeyondReach(volatile int *P) {
  volatile int Far[9000];
  EACH(LOAD)
  fill((void *)Far, 0);
  EACH(STORE)
}
