// NEON's loads and stores of two to four registers: whole, by lane and
// duplicated. Their tuples are often wider than what is written.

#include <arm_neon.h>

void barrier(void);

// Q is empty for D registers, and q for Q registers.
#define FORMS(N, Q, S, Element, Tuple)                                         \
  Tuple load##N##Q##S(const Element *P) { return vld##N##Q##_##S(P); }         \
  Tuple duplicate##N##Q##S(const Element *P) {                                 \
    return vld##N##Q##_dup_##S(P);                                             \
  }                                                                            \
  Tuple consecutive##N##Q##S(Element *P, Tuple T) {                            \
    vst1##Q##_##S##_x##N(P, T);                                                \
    return vld1##Q##_##S##_x##N(P + 64);                                       \
  }                                                                            \
  Tuple loadLane##N##Q##S(const Element *P, Tuple T) {                         \
    return vld##N##Q##_lane_##S(P, T, 1);                                      \
  }                                                                            \
  void onlyOneLane##N##Q##S(Element *P) {                                      \
    Tuple T;                                                                   \
    T = vld##N##Q##_lane_##S(P, T, 0);                                         \
    vst##N##Q##_lane_##S(P + 32, T, 0);                                        \
  }                                                                            \
  void acrossCall##N##Q##S(Element *P, int Call) {                             \
    Tuple T = vld##N##Q##_##S(P);                                              \
    if (Call)                                                                  \
      barrier();                                                               \
    T.val[0] += T.val[N - 1];                                                  \
    vst##N##Q##_##S(P, T);                                                     \
  }                                                                            \
  void gather##N##Q##S(Element *Out, const Element *P, Tuple T, int Count) {   \
    for (; Count; --Count, P += N, Out += N) {                                 \
      if (Count & 2)                                                           \
        T = vld##N##Q##_lane_##S(P, T, 0);                                     \
      T.val[1] *= T.val[0];                                                    \
      vst##N##Q##_lane_##S(Out, T, 1);                                         \
    }                                                                          \
  }

#define SIZES(Q, S, Element, Vector)                                           \
  FORMS(2, Q, S, Element, Vector##x2_t)                                        \
  FORMS(3, Q, S, Element, Vector##x3_t)                                        \
  FORMS(4, Q, S, Element, Vector##x4_t)

SIZES(, u8, uint8_t, uint8x8)
SIZES(, f32, float, float32x2)
SIZES(q, s16, int16_t, int16x8)
SIZES(q, u32, uint32_t, uint32x4)
