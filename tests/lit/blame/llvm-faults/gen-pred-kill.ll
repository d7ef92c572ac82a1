; A fault from docs/llvm-faults.md. If this test fails, LLVM may have fixed it.
; The pass makes a reader take a predicate itself, and not a copy of it, and leaves
; the kill flag on the copy.
;
; REQUIRES: llvm-22
; RUN: %exits 1 mirfix blame -mtriple=hexagon - < %s | FileCheck %s
; CHECK: is killed here but read later [early-kill]
; CHECK: introduced by the pass 'hexagon-gen-pred-pass'

define i32 @pick(i32 %a, i32 %b) {
  %above = call i32 @llvm.hexagon.C2.cmpgt(i32 %a, i32 %b)
  %max = call i32 @llvm.hexagon.C2.mux(i32 %above, i32 %a, i32 %b)
  ret i32 %max
}

declare i32 @llvm.hexagon.C2.cmpgt(i32, i32)
declare i32 @llvm.hexagon.C2.mux(i32, i32, i32)
