target triple = "x86_64-unknown-linux-gnu"

declare void @fill(ptr)

define preserve_mostcc void @keeps() "split-stack" nounwind {
  %buf = alloca [64 x i8]
  call void @fill(ptr %buf)
  ret void
}
