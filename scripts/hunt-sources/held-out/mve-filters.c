// MVE: complex products, reductions and widening, with more vectors than
// registers.

#include <arm_mve.h>

float gain(float);

void mix(float *Out, const float *In, int Count) {
  float32x4_t Taps[9];
  for (int I = 0; I < 9; ++I)
    Taps[I] = vld1q(In + 4 * I) * gain(I);
  for (; Count > 0; Count -= 4, In += 4, Out += 4) {
    mve_pred16_t P = vctp32q(Count);
    float32x4_t X = vld1q_z(In, P);
    for (int I = 0; I < 9; ++I)
      X = vcmlaq_rot90_m(vcmulq(X, Taps[I]), X, Taps[8 - I], P);
    vst1q_p(Out, X, P);
  }
}

uint32_t peak(const uint8_t *In, uint8_t *Out, int Count, uint16_t Limit) {
  uint32_t Sum = 0;
  for (; Count > 0; Count -= 8, In += 8, Out += 8) {
    mve_pred16_t P = vctp16q(Count);
    uint16x8_t X = vldrbq_z_u16(In, P);
    mve_pred16_t High = vcmphiq_m(X, Limit, P);
    Limit = vmaxvq_p(Limit, X, High);
    Sum = vaddvaq_p(Sum, vrev32q_m(X, X, High), P);
    vstrbq_p(Out, vdupq_m(X, Limit, High), P);
  }
  return Sum;
}
