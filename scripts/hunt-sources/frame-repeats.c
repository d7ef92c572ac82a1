// Sequences that repeat, for the outliner: in leaves, around calls, with stack
// slots, and at the ends of functions.

int next(int);
void fill(void *, unsigned);
extern volatile int Port[8];

#define STIR Port[0] = A ^ B, Port[1] = A + 9, Port[2] = B * A, Port[3] = B - 3
#define REPEAT(N)                                                              \
  int leaf##N(int A, int B) {                                                  \
    STIR;                                                                      \
    return A * N + B;                                                          \
  }                                                                            \
  void ends##N(int A, int B) { Port[N] = N, STIR; }                            \
  int calls##N(int A, int B) {                                                 \
    STIR, A = next(B + 5), STIR;                                               \
    return next(A ^ B) + N;                                                    \
  }                                                                            \
  int slots##N(int A, int B) {                                                 \
    volatile int Local[4];                                                     \
    Local[0] = A, Local[1] = B, Local[2] = A + B, Local[3] = A - B;            \
    if (A > N)                                                                 \
      fill((void *)Local, N);                                                  \
    return Local[1] + Local[2] * Local[3];                                     \
  }
REPEAT(4)
REPEAT(5)
REPEAT(6)
REPEAT(7)
