// HVX: pairs and their halves, predicates, new-value stores, gathers and
// spills.

#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

typedef HVX_Vector Vector;
typedef HVX_VectorPair Pair;
typedef HVX_VectorPred Mask;

void barrier(void);

void filter(Vector *Out, const Vector *In, int Weights, int Count) {
  Vector Last = *In++;
  for (; Count; --Count) {
    Vector Next = *In++;
    Pair Sum = Q6_Wh_vtmpy_WubRb(Q6_W_vcombine_VV(Next, Last), Weights);
    Sum = Q6_Wh_vmpyacc_WhVubRb(Sum, Q6_V_valign_VVR(Next, Last, 3), Weights);
    *Out++ = Q6_Vub_vasr_VhVhR_sat(Q6_V_hi_W(Sum), Q6_V_lo_W(Sum), 4);
    Last = Next;
  }
}

void transpose(Vector *P, int Step) {
  Pair A = Q6_W_vshuff_VVR(P[1], P[0], Step);
  Pair B = Q6_W_vdeal_VVR(P[3], P[2], Step);
  *(Pair *)P = Q6_W_vshuff_VVR(Q6_V_lo_W(B), Q6_V_hi_W(A), -4);
  *(Pair *)(P + 2) = Q6_W_vcombine_VV(Q6_V_lo_W(A), Q6_V_hi_W(B));
}

Pair swapHalves(Pair P) { return Q6_W_vcombine_VV(Q6_V_lo_W(P), Q6_V_hi_W(P)); }

Vector lowHalfOnly(Vector V, Pair Other, int Call) {
  Vector Unset;
  Pair P = Q6_W_vcombine_VV(Unset, V);
  if (Call)
    barrier();
  return Q6_V_lo_W(Q6_Ww_vadd_WwWw(P, Other));
}

Pair choose(Pair A, Pair B, Vector V, int Choice) {
  Pair P = Choice & 1 ? A : B;
  return Q6_W_vcombine_VV(Choice & 2 ? V : Q6_V_hi_W(P), Q6_V_lo_W(P));
}

void clamp(Vector *P, Vector Limit, int Bytes, int Count) {
  Mask Tail = Q6_Q_vsetq_R(Bytes);
  for (; Count; --Count, ++P) {
    Mask Over = Q6_Q_vcmp_gt_VhVh(*P, Limit);
    Pair Sorted = Q6_W_vswap_QVV(Over, *P, Limit);
    if (Count == 7)
      barrier();
    Q6_vmem_QRIV(Q6_Q_and_QQ(Over, Tail), P, Q6_V_lo_W(Sorted));
    Limit = Q6_Vh_condacc_QVhVh(Over, Limit, Q6_V_hi_W(Sorted));
  }
}

void addWide(Vector *Sum, const Vector *A, int Count) {
  Mask Carry = Q6_Q_vsetq_R(0);
  for (int I = 0; I < Count; ++I)
    Sum[I] = Q6_Vw_vadd_VwVwQ_carry(Sum[I], A[I], &Carry);
}

void translate(Vector *P, const Vector *Table, int Count) {
  for (; Count; --Count, P += 2) {
    Pair Words = Q6_Wh_vlut16_VbVhR(*P, Table[0], 0);
    Words = Q6_Wh_vlut16or_WhVbVhR(Words, *P, Table[1], 1);
    P[0] = Q6_Vb_vlut32_VbVbR(Q6_V_lo_W(Words), Table[2], 2);
    if (Count & 1)
      P[1] = Q6_V_hi_W(Words);
  }
}

void permute(Vector *Out, const Vector *Offsets, int Base, int Count) {
  for (; Count; --Count, ++Out, ++Offsets) {
    Q6_vgather_ARMVw(Out, Base, 4095, *Offsets);
    Q6_vscatter_RMVwV(Base, 4095, Offsets[1], *Out);
  }
}

void spill(Pair *Out, const Vector *In, int Count) {
  Pair Sums[18];
#pragma unroll
  for (int I = 0; I < 18; ++I)
    Sums[I] = Out[I];
  for (; Count; --Count, In += 2) {
#pragma unroll
    for (int I = 0; I < 18; ++I)
      Sums[I] = Q6_Ww_vmpyacc_WwVhVh(Sums[I], In[I & 1],
                                     Q6_V_hi_W(Sums[(I + 5) % 18]));
  }
#pragma unroll
  for (int I = 0; I < 18; ++I)
    Out[I] = Sums[I];
}
