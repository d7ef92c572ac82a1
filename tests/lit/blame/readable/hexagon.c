// Hexagon labels its CFI, and gives a misaligned access a place of its own.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -target hexagon -mv68 -mhvx -O2 -g -S -emit-llvm \
// RUN:   -I %root %s -o a.ll
// RUN: llc -stop-before=hexagon-rdf-opt a.ll -o a.mir
// RUN: llc -load %plugin -mirfix-warn -mirfix-dumps=d a.mir -o /dev/null \
// RUN:   -run-pass=prologepilog,postrapseudos,hexagon-cfi,hexagon-rdf-opt
// RUN: FileCheck %s < d/*/crash.hexagon-rdf-opt.before.mir
// RUN: %read d/*/crash.hexagon-rdf-opt.before.mir
// CHECK: CFI_INSTRUCTION def_cfa $r30
// CHECK: PS_loadrdabs {{.*}} :: (volatile load (s64), align 1)

#define void static inline __attribute__((always_inline)) void
#include "tests/data/rdf-live-in.c"
#undef void

void crash(Pair *Out, const Vector *In, int Count) {
  accumulate(Out, In, Count);
  *(volatile int *)0x10001 = 0;
}
