; Under FastISel ARM keeps a frame pointer, which is then no live-in.
; The guilty pass is that of compare-exchange.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %exits 1 mirfix blame -O0 %s --save-dumps d
; RUN: %read d/f.arm-pseudo.before.mir
; RUN: mirfix check d/f.arm-pseudo.before.mir

target triple = "armv7-linux-gnueabihf"

declare void @g()

define i32 @f(ptr %p, i32 %a, i8 %new) {
  call void @g()
  br label %swap
swap:
  %expected = trunc i32 %a to i8
  %old = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  ret i32 %a
}
