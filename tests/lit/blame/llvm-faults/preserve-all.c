// LLVM 22 breaks preserve_all on X86 twice. The save of ymm1 kills an argument,
// and a vzeroupper follows the restores of the ymm registers.
//
// REQUIRES: clang, llvm-22
// RUN: %exits 1 mirfix blame -- clang \
// RUN:   -target x86_64-linux-gnu -mavx \
// RUN:   -O2 -c %s -o %t.o | FileCheck %s

// CHECK: error: $xmm1 is killed here but read later [early-kill]
// CHECK: introduced by the pass 'prologepilog'
// CHECK: error: {{.*}}$ymm
// CHECK: introduced by the pass 'X86 vzeroupper inserter'

__attribute__((preserve_all)) double real(double);
__attribute__((preserve_all)) double f(double A, float B) {
  return real(A) * B + A;
}
