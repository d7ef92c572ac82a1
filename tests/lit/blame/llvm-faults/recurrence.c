// LLVM 22's pipeliner lets a load pass the store of three rounds before. Under
// qemu the sums are wrong, and right with -enable-pipeliner=false.
//
// REQUIRES: clang, llvm-22
// RUN: clang -target hexagon -mv67 -O2 -S -emit-llvm %s -o %t.ll
// RUN: %exits 1 mirfix blame %t.ll | FileCheck %s
// RUN: mirfix blame --llvm-option=-enable-pipeliner=false %t.ll

// CHECK: error: this loads without a store to its address that came first
// CHECK: introduced by the pass 'pipeliner'

void integrate(const int *Step, int Count, long long *Sum) {
  for (int I = 0; I < Count; ++I)
    Sum[I] = Step[I] + 3 * Sum[I - 1] - 3 * Sum[I - 2] + Sum[I - 3];
}
