// Code that makes a compiler use pairs, calls, predication, jump tables,
// vectors, inline assembly, landing pads and a realigned or variable frame; and
// atomics, globals, constants, library calls and the addresses of blocks.

typedef int Vector __attribute__((vector_size(16)));

int use(int);
void fill(void *);
void release(int *);

long long wide(long long A, long long B, int C) {
  return C > 3 ? A * B + use(C) : (A >> C) - B;
}

int unset(volatile int *P, int C, int N) {
  int X, Sum = 0;
  if (C & 1)
    X = P[1];
  for (int I = 0; I < N; ++I) {
    Sum += P[I];
    if (P[3])
      use(X);
  }
  return Sum;
}

int table(int A, int B) {
  switch (A) {
  case 0:
    return use(B);
  case 1:
    return B * 77777;
  case 2:
    return use(B + 1) + 2;
  case 3:
    return B ^ 0x12345678;
  case 5:
    return use(7) + use(B);
  default:
    return 0;
  }
}

unsigned short early(int *P, int N) {
  if (!P || N < 0)
    return 0;
  return use(*P) + N;
}

double lanes(Vector *V, float *F, int N) {
  double Sum = 0;
  for (int I = 0; I < N; ++I) {
    V[I][1] = V[I + 1][2] + N;
    Sum += F[I];
  }
  return Sum;
}

int frames(int N) {
  char Variable[N];
  _Alignas(64) int Aligned[4];
  fill(Variable);
  fill(Aligned);
  __asm__ volatile("" : "+r"(N) : "r"(Aligned[1]) : "memory");
  return N;
}

int guarded(int N) {
  int Held __attribute__((cleanup(release))) = use(N);
  return use(Held) + N;
}

extern int Counter, Row[8];
extern __thread int PerThread;

int shared(int *P, int N) {
  int Old = __atomic_load_n(&Counter, __ATOMIC_ACQUIRE);
  __atomic_compare_exchange_n(P, &Old, N, 0, __ATOMIC_SEQ_CST,
                              __ATOMIC_RELAXED);
  __builtin_nontemporal_store(N, &Row[5]);
  return Old + Row[3] + PerThread;
}

double constants(double X, long long A, long long B, Vector *V) {
  *V += (Vector){1, 20, 300, 4000};
  return X * 3.14159 + A / B;
}

int threaded(int N) {
  void *volatile Next = N ? &&Odd : &&Even;
  goto *Next;
Odd:
  return use(1);
Even:
  return use(2) + 1;
}
