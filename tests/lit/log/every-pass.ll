; A log of every pass names the guilty one, whichever manager ran them.
; REQUIRES: llvm-22

; RUN: planted() { \
; RUN:   llc -mtriple=x86_64 $1 $2 %s -o /dev/null 2> %t && \
; RUN:   mirfix blame -mtriple=x86_64 %t && \
; RUN:   sed "/$3/,\$s/liveins: .edi//" %t \
; RUN:   | %exits 1 mirfix blame - -mtriple=x86_64 | grep "introduced by the pass '$4'"; }
; RUN: planted -print-before-all -filter-print-funcs=f '(fentry-insert)' block-placement
; RUN: planted -print-after-all -enable-new-pm BranchFolderPass BranchFolderPass
; RUN: planted -print-changed -enable-new-pm VirtRegRewriterPass VirtRegRewriterPass

define i32 @f(i32 %a) {
  ret i32 %a
}
