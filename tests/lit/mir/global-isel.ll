; GlobalISel dumps are repaired, with and without register banks.

; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{repaired} = sed 's/G_MUL %0/G_MUL killed %0/' dump > damaged && \
; DEFINE:   %S/../Inputs/keeps-form %s damaged dump

; RUN: llc -mtriple=aarch64 -global-isel -stop-after=irtranslator %s -o dump
; RUN: %{repaired}
; RUN: llc -mtriple=aarch64 -global-isel -stop-after=regbankselect %s -o dump
; RUN: %{repaired}

; CHECK:      error: %0 {{.*}} [early-kill]
; CHECK-NEXT: G_MUL killed %0
; CHECK:      0 skipped: 1 error, 0 warnings

define i32 @f(i32 %a) {
  %b = mul i32 %a, %a
  %c = add i32 %b, %a
  ret i32 %c
}
