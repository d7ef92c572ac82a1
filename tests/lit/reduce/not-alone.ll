; -run-pass does not know this pass, so the test is on IR.
; REQUIRES: llvm-22

; RUN: mirfix reduce %s -o %t.ll 2>&1 | FileCheck %s --check-prefix SAID
; SAID: note: the pass 'Mips pseudo instruction expansion pass' cannot run alone
; RUN: %S/Inputs/fails-today %t.ll %t
; RUN: FileCheck %s --check-prefix TEST --implicit-check-not=@other --implicit-check-not=mul < %t.ll
; TEST: llc -mtriple=mips-unknown-linux-gnu -stop-before={{[a-z-]+}} < {{.}}s -o - | mirfix check
; TEST: atomicrmw nand

target triple = "mips-unknown-linux-gnu"

define i32 @other(i32 %a) {
  ret i32 %a
}

define i32 @flip(ptr %p, i32 %a) {
  %old = atomicrmw nand ptr %p, i32 3 seq_cst
  %product = mul i32 %old, %a
  ret i32 %product
}
