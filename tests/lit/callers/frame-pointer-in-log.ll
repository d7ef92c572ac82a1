; LLVM 19 sets r11 before it saves it. A log does not say whether r11 is
; reserved, but what the prologue saves is owed either way.
;
; REQUIRES: llc-19
; RUN: llc-19 -print-after-all %s -o %t.s 2> %t.log
; RUN: %exits 1 mirfix blame %t.log --mtriple=thumbv8.1m.main-none-eabi | FileCheck %s

; CHECK: error: $r11 is restored with another value than the caller's [clobbered-value]
; CHECK: note: introduced by the pass 'prologepilog'

target triple = "thumbv8.1m.main-none-eabi"
declare void @fill(ptr)
define i32 @chain(i32 %n) #0 {
  %buf = alloca i32, i32 %n
  call void @fill(ptr %buf)
  %v = load i32, ptr %buf
  %r = add i32 %v, %n
  ret i32 %r
}
attributes #0 = { nounwind "frame-pointer"="all" "sign-return-address"="all" "target-features"="+pacbti,+aapcs-frame-chain" }
