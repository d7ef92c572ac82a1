; A frame with hazard padding takes the SVE convention's list of callee-saved registers. The
; function still owes its callers no predicate.
;
; REQUIRES: llvm-22
; RUN: grep -v RUN %s | mirfix blame -mtriple=aarch64 -mattr=+sme,+sve -
;
; One of that convention does.
; RUN: sed '/^define/s/void/aarch64_sve_vector_pcs void/' %s \
; RUN:   | llc -mtriple=aarch64 -mattr=+sme,+sve -stop-after=prologepilog -o %t.mir
; RUN: mirfix check %t.mir
; RUN: sed -E '/^    .*_PXI.*p4|^    .p4 = /d; s/register: ..p4./register: ""/' %t.mir \
; RUN:   | %exits 1 mirfix check - | FileCheck %s
; CHECK: error: the callee-saved $p4 is overwritten here, and nothing saves it

define void @f() "aarch64_pstate_sm_enabled" {
  %mask = alloca <vscale x 16 x i1>
  store volatile <vscale x 16 x i1> zeroinitializer, ptr %mask
  call void @g()
  ret void
}

declare void @g()
