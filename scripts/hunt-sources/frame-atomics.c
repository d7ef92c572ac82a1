// Atomics, whose pseudos become loops after register allocation.

int next(int);

#define ORDER __ATOMIC_SEQ_CST
#define ATOMICS(Name, T)                                                       \
  T add##Name(T *P, T X) { return __atomic_add_fetch(P, X, ORDER) ^ X; }       \
  T nand##Name(T *P, T X) { return __atomic_fetch_nand(P, X, ORDER); }         \
  T most##Name(T *P, T X) { return __atomic_fetch_max(P, X, ORDER) + X; }      \
  T swap##Name(T *P, T Old, T New) {                                           \
    while (!__atomic_compare_exchange_n(P, &Old, New, 0, ORDER, ORDER))        \
      New += next(Old);                                                        \
    return Old + __atomic_load_n(P + 1, __ATOMIC_ACQUIRE);                     \
  }
ATOMICS(Byte, signed char)
ATOMICS(Word, unsigned)
ATOMICS(Pair, long long)
