// MVE: tail-predicated loops, VPT blocks, tuples, gathers, lanes and spills.

#include <arm_mve.h>

void barrier(void);

void add(int32_t *Out, const int32_t *A, const int32_t *B, int Count) {
  for (; Count > 0; Count -= 4, Out += 4, A += 4, B += 4) {
    mve_pred16_t P = vctp32q(Count);
    vst1q_p(Out, vaddq_x(vld1q_z(A, P), vld1q_z(B, P), P), P);
  }
}

int64_t dot(const int16_t *A, const int16_t *B, int Count) {
  int64_t Sum = 0;
  for (; Count > 0; Count -= 8, A += 8, B += 8) {
    mve_pred16_t P = vctp16q(Count);
    Sum = vmlaldavaq_p(Sum, vld1q_z(A, P), vld1q_z(B, P), P);
  }
  return Sum;
}

float32x4_t clamp(float32x4_t X, float32x4_t Low, float32x4_t Step) {
  mve_pred16_t P = vcmpltq(X, Low);
  X = vsubq_m(vaddq_m(X, X, Step, P), X, Step, vpnot(P));
  barrier();
  return vpselq(X, Low, vcmpgtq_m(X, Step, P));
}

void rotate(uint8_t *P, int Count) {
  for (; Count; --Count, P += 64) {
    uint8x16x4_t T = vld4q(P);
    uint8x16x2_t U = {{T.val[3], veorq(T.val[0], T.val[1])}};
    barrier();
    T.val[0] = T.val[2];
    vst4q(P, T), vst2q(P + 64, U);
  }
}

uint32x4_t gather(uint32x4_t Bases, uint32_t *Out, unsigned Carry) {
  uint32x4_t X = vldrwq_gather_base_wb_u32(&Bases, 16);
  X = vadcq(X, Bases, &Carry);
  vstrwq_scatter_shifted_offset(Out, vidupq_n_u32(Carry, 2), X);
  return vsetq_lane(vgetq_lane(X, 3), vshlcq(Bases, &Carry, 5), 1);
}

int16x8_t narrow(int16x8_t Old, int32x4_t A, int32x4_t B) {
  return vqmovntq(vqmovnbq(Old, vmullbq_int(Old, Old) + A), B);
}
