// Enough HVX pairs in a loop that some are spilled before it.

typedef int Vector __attribute__((vector_size(128)));
typedef int Pair __attribute__((vector_size(256)));

void accumulate(Pair *Out, const Vector *In, int Count) {
  Pair Sums[16];
#pragma unroll
  for (int I = 0; I < 16; ++I)
    Sums[I] = Out[I];
  for (; Count; --Count, In += 2) {
#pragma unroll
    for (int I = 0; I < 16; ++I)
      Sums[I] = __builtin_HEXAGON_V6_vmpyhv_acc_128B(
          Sums[I], In[I & 1], __builtin_HEXAGON_V6_hi_128B(Sums[(I + 5) % 16]));
  }
#pragma unroll
  for (int I = 0; I < 16; ++I)
    Out[I] = Sums[I];
}
