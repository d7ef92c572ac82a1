target triple = "armv7-linux-gnueabihf"
define i32 @returns_a(ptr %p, i32 %a, i8 %new) {
  %expected = trunc i32 %a to i8
  %old = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  ret i32 %a
}
