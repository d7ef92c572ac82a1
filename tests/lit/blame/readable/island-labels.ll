; A constant that is out of reach gets an island, whose label is printed as a
; constant that the pool does not have.
; The guilty pass is that of compare-exchange.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: llc -O0 -stop-before=arm-pseudo %s -o a.mir
; RUN: llc -load %plugin -mirfix-warn -mirfix-dumps=d a.mir -o /dev/null \
; RUN:   -run-pass=arm-cp-islands,arm-pseudo
; RUN: FileCheck %s < d/*/f.arm-pseudo.before.mir
; RUN: %read d/*/f.arm-pseudo.before.mir
; CHECK: { id: 1, value: {{.*}}constant label 1

target triple = "armv7-linux-gnueabihf"

define i32 @f(ptr %p, i32 %a, i8 %new, i1 %c) {
  br i1 %c, label %swap, label %other
other:
  store volatile double 1.234, ptr %p
  call i32 @llvm.arm.space(i32 2000, i32 poison)
  ret i32 0
swap:
  %expected = trunc i32 %a to i8
  %old = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  ret i32 %a
}
