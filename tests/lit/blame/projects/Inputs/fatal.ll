; Instruction selection stops the compiler here: this is an intrinsic of X86.
define i64 @fatal() {
  %r = call i64 @llvm.x86.rdtsc()
  ret i64 %r
}
