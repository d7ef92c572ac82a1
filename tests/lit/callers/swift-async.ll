; Swift sets a bit in the frame pointer that it saves, and clears it after the restore.
;
; RUN: grep -v RUN %s | mirfix blame -mtriple=arm64-apple-ios15 -
; RUN: grep -v RUN %s | mirfix blame -mtriple=arm64-apple-ios13 --mllvm=-swift-async-fp=auto -
;
; Any other bit is the caller's.
; RUN: llc -mtriple=arm64-apple-ios13 -swift-async-fp=auto -stop-after=prologepilog %s -o %t.mir
; RUN: mirfix check %t.mir
; RUN: sed '/ANDXri/s/4350/4349/' %t.mir | %exits 1 mirfix check - | grep clobbered-value

define void @resume(ptr swiftasync %context) "frame-pointer"="all" {
  call void @work()
  ret void
}

declare void @work()
