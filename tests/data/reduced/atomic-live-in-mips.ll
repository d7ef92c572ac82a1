; RUN: llc -mtriple=mips-unknown-linux-gnu -stop-before=micromips-reduce-size < %s -o - | FileCheck %s

; After Mips pseudo instruction expansion pass, in bb.1: $a0 is live into bb.1, which does not list it [missing-live-in]

; CHECK-LABEL: name: flip
; CHECK: bb.1 (%ir-block.1):
; CHECK-NEXT: successors:
; CHECK-NEXT: liveins:{{.*}} $a0{{[,(]|$}}

target datalayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mips-unknown-linux-gnu"
define i32 @flip(i32 %0) {
  %2 = atomicrmw nand ptr null, i32 0 monotonic, align 4
  ret i32 %0
}
