; A scope that a machine pass makes for a discriminator has no number.
; The guilty pass is that of probe-live-in.ll.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %exits 1 mirfix blame %s --save-dumps d --llvm-option=-enable-fs-discriminator
; RUN: %read d/f.prologepilog.before.mir

target triple = "x86_64-linux-gnu"

declare void @fill(ptr, i32)

define void @f(i32 %n, i1 %again) "probe-stack"="inline-asm" nounwind !dbg !3 {
  %buf = alloca [300000 x i8], align 4096
  call void @fill(ptr %buf, i32 %n), !dbg !4
  br i1 %again, label %more, label %done
more:
  call void @fill(ptr %buf, i32 1), !dbg !4
  br label %done
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly, debugInfoForProfiling: true)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
