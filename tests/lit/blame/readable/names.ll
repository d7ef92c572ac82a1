; The printer does not quote the names of blocks, stack objects and symbols.
; The guilty pass is that of probe-live-in.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %exits 1 mirfix blame %s --save-dumps d
; RUN: FileCheck %s < d/*.before.mir
; RUN: %read d/*.before.mir
; CHECK: name: 'a,b'
; CHECK: bb.0 (%ir-block."the start"):
; CHECK: <mcsymbol ".L?f$frame_escape_0">, %stack.1{{$}}

target triple = "x86_64-linux-gnu"

declare void @fill(...)

define void @"?f"(i32 %n) "probe-stack"="inline-asm" nounwind {
"the start":
  %buf = alloca [300000 x i8], align 4096
  %"a,b" = alloca i32
  call void (...) @llvm.localescape(ptr %"a,b")
  call void (ptr, i32) @fill(ptr %buf, i32 %n)
  ret void
}
