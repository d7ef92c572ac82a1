// clang -O2 -g lists call sites, which llc takes only with an option.

// RUN: rm -rf %t && mkdir %t && cd %t && %thumb -g %s -o a.ll
// RUN: %exits 1 mirfix blame a.ll --save-dumps d \
// RUN:   --llvm-option=-emit-call-site-info
// RUN: %read d/take.if-converter.before.mir

#define STATEMENT Top += Size
#include "Inputs/take.h"
