; blame finds the first bad pass in the log of an older llc. The log is sound
; until one of its dumps loses a live-in.
; REQUIRES: llc-19

; RUN: blamed_on() { \
; RUN:   llc-19 -print-after-all -mtriple=$1 %s -o /dev/null 2> %t && \
; RUN:   mirfix blame - -mtriple=$1 < %t | FileCheck %s --check-prefix=SOUND && \
; RUN:   sed '/(prologepilog)/,/liveins:/s/liveins: $r0, $r1/liveins: $r0/' %t \
; RUN:   | %exits 1 mirfix blame - -mtriple=$1 --format=json \
; RUN:   | jq -c '.files[].findings[] | [.rule, .register, .pass]' \
; RUN:   | FileCheck %s --implicit-check-not='['; }
; RUN: blamed_on hexagon
; RUN: blamed_on armv7-none-eabi

; SOUND: 1 function checked, 0 skipped: 0 errors, 0 warnings
; CHECK: ["missing-live-in","$r1","prologepilog"]

declare i32 @g(i32)

define i32 @f(i32 %a, i32 %b) {
  %c = call i32 @g(i32 %a)
  %d = add i32 %c, %b
  ret i32 %d
}
