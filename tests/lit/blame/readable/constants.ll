; The constant pool holds a global, and an entry that only ARM can print.
; The guilty pass is that of compare-exchange.ll.

; RUN: rm -rf %t && mkdir %t && cd %t && grep -v '^;' %s > a.ll
; DEFINE: %{before} = d/f.arm-pseudo.before.mir
; RUN: %exits 1 mirfix blame -O0 a.ll --save-dumps d
; RUN: FileCheck %s < %{before}
; CHECK:     @"constant Own(tpoff)" = external global i8
; CHECK-DAG: 'ptr bitcast (ptr @Shared to ptr)'
; CHECK-DAG: 'ptr bitcast (ptr @"constant Own(tpoff)" to ptr)'

; RUN: llc -O0 -run-pass=arm-pseudo %{before} -o again.mir
; RUN: %exits 1 mirfix check again.mir --before %{before} | FileCheck %s --check-prefix=AGAIN
; AGAIN: 1 error, 0 warnings (1 changed-producer)

target triple = "armv7-none-eabi"

@Shared = dso_local global i32 0
@Own = dso_local thread_local(localexec) global i32 0

define i32 @f(ptr %p, i32 %a, i8 %new, i1 %c) "target-features"="+no-movt" {
  br i1 %c, label %swap, label %other
other:
  store i32 1, ptr @Shared
  store i32 1, ptr @Own
  ret i32 0
swap:
  %expected = trunc i32 %a to i8
  %old = cmpxchg ptr %p, i8 %expected, i8 %new seq_cst seq_cst
  ret i32 %a
}
