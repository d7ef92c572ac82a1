; Arguments that are pushed for an invoke need a directive that has no spelling,
; and one that takes its place cannot have a debug location.
; The guilty pass is that of probe-live-in.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: opt -passes=debugify %s -o a.bc
; RUN: %exits 1 mirfix blame a.bc --save-dumps d
; RUN: FileCheck %s < d/f.prologepilog.after.mir
; RUN: %read d/f.prologepilog.after.mir
; CHECK: CFI_INSTRUCTION escape 0x00{{$}}

target triple = "x86_64-linux-gnu"

declare void @fill(...)

define void @f(i32 %n) "probe-stack"="inline-asm" optsize personality ptr @fill {
  %buf = alloca [300000 x i8], align 4096
  invoke void (ptr, i32, i64, i64, i64, i64, i64, i64)
      @fill(ptr %buf, i32 %n, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6)
      to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}
