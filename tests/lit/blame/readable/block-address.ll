; A block's address is taken only in a table that the function does not name,
; and the function names a block of another.
; The guilty pass is that of probe-live-in.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %exits 1 mirfix blame %s --save-dumps d
; RUN: %read d/f.prologepilog.before.mir

target triple = "x86_64-linux-gnu"

declare void @fill(...)

@Own = global ptr blockaddress(@f, %done)
@Foreign = global ptr blockaddress(@other, %done)

define void @other(ptr %to) {
  indirectbr ptr %to, [label %done]
done:
  ret void
}

define void @f(i32 %n, ptr %to) "probe-stack"="inline-asm" nounwind {
  %buf = alloca [300000 x i8], align 4096
  call void (ptr, i32, ptr) @fill(ptr %buf, i32 %n, ptr @Foreign)
  indirectbr ptr %to, [label %done]
done:
  ret void
}
