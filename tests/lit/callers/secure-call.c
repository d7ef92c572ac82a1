// A call to non-secure code saves d8 to d15 lazily, and restores them.
//
// REQUIRES: clang, llvm-22
// RUN: %exits 0 mirfix blame -- clang \
// RUN:   -target thumbv8m.main-none-eabihf -mcpu=cortex-m33 -mcmse \
// RUN:   -O2 -c %s -o %t.o

typedef float __attribute__((cmse_nonsecure_call)) (*Outside)(float);
float call_outside(Outside outside, float x) { return outside(x) + 1.0f; }
