; LLVM 22's if-converter leaves a kill flag here before a later read.
; REQUIRES: llvm-22

; RUN: %exits 1 llc -load %plugin %s -o /dev/null 2>&1 | FileCheck %s -DLEVEL=error
; CHECK: [[LEVEL]]: {{.*}}mirfix: after the pass 'if-converter' on 'finish': $r4 {{.*}} [early-kill]
; CHECK-NEXT: after the pass:
; CHECK-NEXT: bb.0: t2STRi12 {{.*}} killed renamable $r4

; With warnings the compile succeeds, and gives the same code.
; RUN: llc -load %plugin -mirfix-warn %s -o %t.s 2>&1 | FileCheck %s -DLEVEL=warning
; RUN: llc %s -o - | diff - %t.s

; RUN: llc -load %plugin -mirfix-disable=early-kill %s -o /dev/null 2>&1 | count 0
; RUN: %exits 1 llc -load %plugin -mirfix-disable=late-kill %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=RULE
; RULE: error: mirfix: -mirfix-disable: there is no rule 'late-kill'

; RUN: mirfix blame %s --write-baseline %t.json
; RUN: llc -load %plugin -mirfix-baseline=%t.json %s -o /dev/null 2>&1 | count 0
; RUN: %exits 1 llc -load %plugin -mirfix-baseline=%s %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BASELINE
; BASELINE: error: mirfix: -mirfix-baseline={{.*}}: this is no baseline

; Two modules with the same function do not share files.
; RUN: rm -rf %t && mkdir %t && cp %s %t/options.ll
; RUN: llc -load %plugin -mirfix-warn -mirfix-dumps=%t/out %s -o /dev/null
; RUN: llc -load %plugin -mirfix-warn -mirfix-dumps=%t/out %t/options.ll -o /dev/null
; RUN: grep -l early-kill %t/out/*/report.json | count 2
; RUN: %exits 1 mirfix check %t/out/*/finish.if-converter.after.mir
; RUN: %exits 1 llc -load %plugin -mirfix-dumps=%s/out %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FOLDER
; FOLDER: error: mirfix: cannot make the folder

; RUN: llc -load %plugin -mirfix-report=%t/report %s -o /dev/null 2>&1 | count 0
; RUN: grep -q early-kill %t/report
; RUN: echo | llc -load %plugin -mirfix-report=%t/empty -o /dev/null && test -s %t/empty

target triple = "thumbv8.1m.main-unknown-none-eabihf"

declare void @step()

define i8 @finish(ptr %state, i1 %usual) {
entry:
  call void @step()
  br i1 %usual, label %common, label %rare, !prof !0

done:
  ret i8 0

rare:
  store ptr null, ptr %state, align 4
  store i8 0, ptr %state, align 2
  br label %done

common:
  store i32 0, ptr %state, align 4
  br label %done
}

!0 = !{!"branch_weights", !"expected", i32 2000, i32 1}
