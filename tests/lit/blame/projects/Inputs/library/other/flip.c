// The same file name, function name and fault as ../flip.c.
__attribute__((weak)) int flip(int *P, int Kept) {
  return __atomic_fetch_nand(P, 3, __ATOMIC_SEQ_CST) + Kept;
}
