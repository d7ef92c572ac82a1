; A fault from docs/llvm-faults.md. If this test fails, LLVM may have fixed it.
; A function of GHC's convention saves nothing, not even lr around a call that returns.
;
; REQUIRES: llvm-22
; RUN: %exits 1 mirfix blame -mtriple=aarch64-linux-gnu - < %s | FileCheck %s
; CHECK: error: the return address in $lr is overwritten here, and nothing saves it
; CHECK: introduced by the pass 'prologepilog'

define ghccc void @step() {
  call void @log_step()
  ret void
}

declare void @log_step()
