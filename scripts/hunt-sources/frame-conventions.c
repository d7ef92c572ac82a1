// Functions that save other registers than C's do: interrupt handlers, Swift's
// convention, preserve_most, and local callees that IPRA knows.

int next(int);
extern volatile int Port[8];

#if defined(__i386__) || defined(__x86_64__)
#define HANDLER(Name, Kind)                                                    \
  __attribute__((interrupt, target("general-regs-only"))) void Name(void *Frame)
#elif defined(__arm__)
#define HANDLER(Name, Kind) __attribute__((interrupt(Kind))) void Name(void)
#elif defined(__riscv)
#define HANDLER(Name, Kind) __attribute__((interrupt)) void Name(void)
#else
#define HANDLER(Name, Kind) void Name(void)
#endif

HANDLER(leafHandler, "IRQ") { Port[0] = Port[1] * Port[2] + Port[3]; }
HANDLER(callingHandler, "IRQ") { Port[0] = next(Port[1]) + Port[2]; }
HANDLER(fastHandler, "FIQ") {
  int A = Port[0];
  if (A)
    Port[1] = next(A) + A;
}

#if __has_extension(swiftcc) && !defined(__riscv)
#define SWIFT __attribute__((swiftcall))
#define CONTEXT                                                                \
  __attribute__((swift_context)) void *Self,                                   \
      __attribute__((swift_error_result)) void **Error
SWIFT int mayThrow(int A, CONTEXT);
SWIFT int throws(int A, CONTEXT) {
  if (A < 0)
    *Error = Self;
  return A + 1;
}
SWIFT int rethrows(int A, CONTEXT) {
  int B = mayThrow(A, Self, Error);
  return *Error ? 0 : next(B) + A;
}
int catches(int A, void *Self) {
  void *Error = 0;
  int B = mayThrow(A, Self, &Error);
  return Error ? next(A) : B;
}
#endif

#if defined(__aarch64__) || defined(__x86_64__)
__attribute__((preserve_most)) void rare(int A) { Port[0] = next(A); }
__attribute__((preserve_all)) int rarer(int A) { return next(A) + A; }
__attribute__((preserve_none)) int careless(int A) { return next(A) + A; }
int mixes(int A, int B) {
  rare(A);
  return rarer(B) + careless(A) * B;
}
#endif

__attribute__((noinline)) static int small(int A) { return A * Port[0]; }
__attribute__((noinline)) static int greedy(int A) {
  int B = Port[0], C = Port[1], D = Port[2], E = Port[3], F = Port[4];
  int G = Port[5], H = Port[6], I = small(A);
  Port[0] = H, Port[1] = G, Port[2] = F, Port[3] = E, Port[4] = D;
  return B * C + I;
}
int keepsAcrossLocals(int A, int B, int C) {
  return small(A) * B + greedy(C) * A + small(B) * C;
}

// A callee-saved register that only the assembly names.
#if defined(__arm__)
void clobbers(void) { __asm__ volatile("" ::: "r4", "r8", "r10", "lr"); }
#elif defined(__hexagon__)
void clobbers(void) { __asm__ volatile("" ::: "r17", "r20", "r27"); }
#endif
