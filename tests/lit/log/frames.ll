; Frames of every kind raise nothing in a log, and a lost restore is found.

; REQUIRES: llvm-22
; RUN: sound() { \
; RUN:   llc -mtriple=$1 $2 $3 -print-after-all %s -o /dev/null 2> %t.log && \
; RUN:   mirfix blame --mtriple=$1 %t.log | grep '11 functions checked, 0 skipped: 0 errors, 0 warnings'; }
; RUN: sound hexagon -mattr=+reserved-r19
; RUN: sound thumbv6m-none-eabi -frame-pointer=all
; RUN: sound thumbv7m-none-eabi -mattr=+reserve-r9
; RUN: sound armv7a-none-eabihf
; RUN: sound aarch64 -frame-pointer=all -mattr=+reserve-x20
; RUN: sound x86_64
; RUN: sound riscv32

; RUN: sed '/$x9 = frame-destroy LW/d' %t.log > %t.lost
; RUN: %exits 1 mirfix blame --mtriple=riscv32 %t.lost | FileCheck %s
; CHECK: error: {{.*}}$x9
; CHECK: introduced by the pass 'prologepilog'

; Nor do dumps that are many passes apart.
; RUN: llc -mtriple=x86_64 -print-after=finalize-isel,greedy,block-placement %s -o /dev/null 2>&1 \
; RUN:   | mirfix blame --mtriple=x86_64 - | grep 'values are not compared'

declare i32 @g(...)
declare void @use(ptr)
declare void @die() noreturn nounwind
declare i32 @__gxx_personality_v0(...)
declare ptr @llvm.returnaddress(i32)
declare ptr @llvm.frameaddress(i32)
declare void @llvm.va_start(ptr)
define i32 @leaf(i32 %a) {
  ret i32 %a
}

define double @keep(i32 %a, i32 %b, double %d, i32 %e, i32 %f, i32 %h, i32 %i, i32 %j, i32 %k, i32 %l, i32 %m) {
  %x = call i32 (...) @g(i32 %a)
  %y = call i32 (...) @g(i32 %b, i32 %x, i32 %e, i32 %f, i32 %h, i32 %i, i32 %j, i32 %k, i32 %l, i32 %m)
  %z = call i32 (...) @g(i32 %b, i32 %y, i32 %a, i32 %e, i32 %f, i32 %h, i32 %i, i32 %j, i32 %k, i32 %l, i32 %m)
  %r = fadd double %d, 1.2345
  ret double %r
}

define i32 @dyn(i32 %n) {
  %p = alloca i8, i32 %n
  %q = alloca i32, align 128
  call void @use(ptr %p)
  call void @use(ptr %q)
  ret i32 %n
}

define i32 @al(i32 %n) {
  %q = alloca i32, align 128
  store i32 %n, ptr %q
  call void @use(ptr %q)
  ret i32 %n
}

define void @nr(i32 %n) noreturn nounwind {
  call i32 (...) @g()
  call i32 (...) @g(i32 %n)
  call void @die()
  unreachable
}

define i32 @shrink(i32 %n) {
  %c = icmp eq i32 %n, 0
  br i1 %c, label %a, label %b
a:
  ret i32 7
b:
  %x = call i32 (...) @g()
  %y = add i32 %x, %n
  %z = tail call i32 @leaf(i32 %y)
  ret i32 %z
}

define i32 @eh(i32 %n) personality ptr @__gxx_personality_v0 {
  %x = invoke i32 (...) @g() to label %a unwind label %b
a:
  ret i32 %x
b:
  %l = landingpad {ptr, i32} cleanup
  call i32 (...) @g(i32 %n)
  resume {ptr, i32} %l
}

define ptr @ra() {
  %p = call ptr @llvm.returnaddress(i32 0)
  %f = call ptr @llvm.frameaddress(i32 0)
  call void @use(ptr %f)
  ret ptr %p
}

define ptr @fa() {
  %f = call ptr @llvm.frameaddress(i32 1)
  ret ptr %f
}

define void @va(i32 %n, ...) {
  %p = alloca [8 x i32]
  call void @llvm.va_start(ptr %p)
  call void @use(ptr %p)
  ret void
}

define i32 @big(i32 %n) {
  %p = alloca [80000 x i32]
  %q = alloca i32
  store volatile i32 %n, ptr %q
  call void @use(ptr %p)
  %v = load volatile i32, ptr %q
  ret i32 %v
}
