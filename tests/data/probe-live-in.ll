target triple = "x86_64-linux-gnu"

declare void @fill(ptr, i32)

define void @aligned(i32 %n) "probe-stack"="inline-asm" nounwind {
  %buf = alloca [300000 x i8], align 4096
  call void @fill(ptr %buf, i32 %n)
  ret void
}
