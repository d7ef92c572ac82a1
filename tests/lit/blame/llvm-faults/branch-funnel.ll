; A fault from docs/llvm-faults.md. If this test fails, LLVM may have fixed it.
; Each compare of the expanded funnel kills the selector, and the blocks between
; them do not list it.
;
; REQUIRES: llvm-22
; RUN: %exits 1 mirfix blame -mtriple=x86_64-linux-gnu - < %s | FileCheck %s
; CHECK: is killed here but read later [early-kill]
; CHECK: introduced by the pass 'x86-expand-pseudo'
; CHECK: which does not list it [missing-live-in]

@tables = external global [56 x i8]

define void @dispatch(ptr nest %table, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %table,
      ptr getelementptr (i8, ptr @tables, i64 0), ptr @even,
      ptr getelementptr (i8, ptr @tables, i64 8), ptr @odd,
      ptr getelementptr (i8, ptr @tables, i64 16), ptr @even,
      ptr getelementptr (i8, ptr @tables, i64 24), ptr @odd,
      ptr getelementptr (i8, ptr @tables, i64 32), ptr @even,
      ptr getelementptr (i8, ptr @tables, i64 40), ptr @odd,
      ptr getelementptr (i8, ptr @tables, i64 48), ptr @even,
      ...)
  ret void
}

declare void @even()
declare void @odd()
declare void @llvm.icall.branch.funnel(...)
