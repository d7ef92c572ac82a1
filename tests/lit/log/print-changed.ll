; Each mode of -print-changed raises nothing on sound code, and shows a planted
; fault at the log's own line and column.
; REQUIRES: llvm-22

; RUN: mode() { \
; RUN:   llc -mtriple=armv7-none-eabi -print-changed$1 %s -o /dev/null 2> %t && \
; RUN:   mirfix check -mtriple=armv7-none-eabi %t && \
; RUN:   mirfix blame -mtriple=armv7-none-eabi %t && \
; RUN:   sed '/(prologepilog)/,/End machine/s/liveins: $r0, $r1/liveins: $r0/' %t > %t.bad && \
; RUN:   %exits 1 mirfix blame -mtriple=armv7-none-eabi %t.bad --format=json \
; RUN:   | jq -ne --rawfile log %t.bad --argjson commands $2 'input | .files[0].findings \
; RUN:     | map([.pass, ($log / "\n")[.line - 1][.column - 1:][:8], (.reproduce | length)]) \
; RUN:     == [["prologepilog", "liveins:", $commands]]'; }
; RUN: mode "" 3
; RUN: mode =diff 3
; RUN: mode =cdiff 3

; A quiet log does not tell which run of the pass to stop at.
; RUN: mode =quiet 0
; RUN: mode =diff-quiet 0
; RUN: mode =cdiff-quiet 0

declare i32 @g(i32)

define i32 @f(i32 %a, i32 %b) {
  %c = call i32 @g(i32 %a)
  %d = add i32 %c, %b
  ret i32 %d
}
