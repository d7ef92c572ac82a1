; llc prints the names of blocks, stack objects and symbols without quotes. Each
; name below takes the place of every NAME, in a dump and in a log.

; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: for name in 'a:b' 's,t' 'a,,b' 'a;b' 'a=b' 'a\\22b' "a'b" 'a b' 'a(b' 'f(x)' \
; RUN:     'a{b' 'a}b' 'a<b' 'a>b' 'a[b' 'a/*b' 'x::Int' 'a: b' '#a' 'é'; do \
; RUN:   sed "s~NAME~$name~g" %s > a.ll && \
; RUN:   llc a.ll -stop-after=prologepilog -print-after=finalize-isel -o a.mir 2> a.log && \
; RUN:   llc a.ll -stop-after=finalize-isel -simplify-mir -o b.mir && \
; RUN:   llc a.ll -stop-after=virtregrewriter -o c.mir && \
; RUN:   mirfix check a.mir b.mir c.mir a.log --mtriple=x86_64 && \
; RUN:   sed '/^  bb.1/,/liveins/{/liveins/d}' c.mir > broken.mir && \
; RUN:   %exits 1 mirfix check broken.mir && \
; RUN:   mirfix broken.mir | diff -wB - c.mir || exit 1; \
; RUN: done

; A dump lists the names of stack objects, so these can be told from operands.
; RUN: sed 's/NAME/a, 0 :: (/g' %s | llc -stop-after=finalize-isel -o a.mir
; RUN: mirfix check a.mir

; A function without a name.
; RUN: sed 's/@"NAME"/@0/' %s | llc -stop-after=finalize-isel -o a.mir
; RUN: mirfix check a.mir

target triple = "x86_64-linux"

%"NAME" = type { i32, i32 }
@"gNAME" = global [4 x i32] zeroinitializer

declare void @use(ptr)
declare void @llvm.localescape(...)

define void @"NAME"(ptr byval(%"NAME") %p, i1 %c, i32 %n) {
"0NAME":
  %"NAME" = alloca i32
  call void (...) @llvm.localescape(ptr %"NAME")
  br i1 %c, label %"1NAME", label %"2NAME"
"1NAME":
  store i32 %n, ptr %"NAME"
  store ptr blockaddress(@"NAME", %"2NAME"), ptr getelementptr (i8, ptr @"gNAME", i32 4)
  call void @use(ptr %"NAME")
  br label %"2NAME"
"2NAME":
  ret void
}
