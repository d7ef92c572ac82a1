#include "state.h"

// RISC-V's expansion of this atomic leaves a live-in out; see llvm-faults.md.
int flip(struct State *S, int Kept) {
  return __atomic_fetch_nand(&S->Bits, 3, __ATOMIC_SEQ_CST) + Kept + S->Count;
}
