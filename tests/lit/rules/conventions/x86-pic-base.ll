; Selection reads the PIC base, and a pass before finalize-isel defines it.
;
; DEFINE: %{options} = -mtriple=i686-linux-gnu
; DEFINE: %{llc} = llc -relocation-model=pic %{options} %s
; DEFINE: %{test} = \
; DEFINE:   %{llc} -stop-after=x86-isel -o %t.early.mir && \
; DEFINE:   %exits 0 mirfix check %t.early.mir && \
; DEFINE:   %{llc} -stop-after=finalize-isel -o %t.late.mir && \
; DEFINE:   sed -i -E '/^ +.0:gr.._nosp = /d' %t.late.mir && \
; DEFINE:   %exits 1 mirfix check %t.late.mir | FileCheck %s
;
; RUN: %exits 0 mirfix blame %{options} -relocation-model=pic %s
; RUN: %{test}
; REDEFINE: %{options} = -mtriple=x86_64-linux-gnu -code-model=large
; RUN: %{test}

; CHECK: error: %0 is read here, but nothing has written it [missing-def]
; CHECK: 0 skipped: 1 error, 0 warnings

declare void @callee()

define void @caller() {
  call void @callee()
  ret void
}
