// NEON's tables, permutations and lanes, and more vectors than registers.

#include <arm_neon.h>

void barrier(void);

#define TABLES(N)                                                              \
  uint8x8_t lookUp##N(uint8x8x##N##_t T, uint8x8_t I) {                        \
    return vtbx##N##_u8(vtbl##N##_u8(T, I), T, vrev64_u8(I));                  \
  }                                                                            \
  void translate##N(uint8_t *P, const uint8_t *Table, int Count) {             \
    uint8x8x##N##_t T = vld##N##_u8(Table);                                    \
    for (; Count; --Count, P += 8) {                                           \
      vst1_u8(P, vtbl##N##_u8(T, vld1_u8(P)));                                 \
      if (*P == 3)                                                             \
        barrier();                                                             \
    }                                                                          \
  }

TABLES(2)
TABLES(3)
TABLES(4)

void transpose(uint16_t *P) {
  uint16x8x2_t A = vtrnq_u16(vld1q_u16(P), vld1q_u16(P + 8));
  uint16x8x2_t B = vzipq_u16(vld1q_u16(P + 16), vld1q_u16(P + 24));
  uint16x4x2_t C = vuzp_u16(vget_low_u16(A.val[0]), vget_high_u16(B.val[1]));
  vst1q_u16(P, vcombine_u16(C.val[1], C.val[0]));
  vst1q_u16(P + 8, vextq_u16(A.val[1], B.val[0], 3));
}

float32x4_t fromScalars(float A, float B, const float *P, int Choice) {
  float32x4_t V;
  V = vsetq_lane_f32(A, V, 0);
  if (Choice)
    V = vld1q_lane_f32(P, V, 3);
  return vmulq_n_f32(V, B);
}

float sum(float32x4_t V, int Call) {
  float32x2_t Half = vpadd_f32(vget_low_f32(V), vget_high_f32(V));
  if (Call)
    barrier();
  return vget_lane_f32(Half, 0) + vgetq_lane_f32(V, 3);
}

void grey(uint8_t *Out, const uint8_t *In, uint8x8x3_t Weights, int Count) {
  for (; Count; --Count, In += 48, Out += 8) {
    uint8x16x3_t Pixels = vld3q_u8(In);
    uint16x8_t Sum = vmull_u8(vget_low_u8(Pixels.val[0]), Weights.val[0]);
    Sum = vmlal_u8(Sum, vget_high_u8(Pixels.val[2]), Weights.val[2]);
    vst1_u8(Out, vqrshrn_n_u16(Sum, 8));
  }
}

void spill(float *P, int Count) {
  float32x4x3_t A = vld3q_f32(P), B = vld3q_f32(P + 12);
  float32x4x4_t C = vld4q_f32(P + 24), D = vld4q_f32(P + 40);
  float32x2x3_t E = vld3_f32(P + 56);
  for (; Count; --Count, P += 16) {
    float32x4x4_t Next = vld4q_f32(P);
    A = vld3q_lane_f32(P, A, 2);
    E = vld3_lane_f32(P + 3, E, 1);
    B.val[1] = vmlaq_lane_f32(B.val[1], Next.val[3], E.val[2], 1);
    C.val[2] = vbslq_f32(vcgtq_f32(A.val[0], D.val[1]), Next.val[0], C.val[0]);
    D.val[3] += Next.val[1] * Next.val[2];
  }
  vst3q_f32(P, A), vst3q_f32(P + 12, B), vst3_f32(P + 56, E);
  vst4q_f32(P + 24, C), vst4q_f32(P + 40, D);
}
