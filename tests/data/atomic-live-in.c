int flip(int *P, int Kept) {
  return __atomic_fetch_nand(P, 3, __ATOMIC_SEQ_CST) + Kept;
}
