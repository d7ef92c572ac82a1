// t2ADCri lacks the def of $cpsr that its descriptor has, and MIParser demands.

// RUN: rm -rf %t && mkdir %t && cd %t && %thumb %s -o a.ll
// RUN: %exits 1 mirfix blame a.ll --save-dumps d
// RUN: FileCheck %s < d/take.if-converter.before.mir
// RUN: llc -run-pass=if-converter d/take.if-converter.before.mir -o again.mir
// RUN: %exits 1 mirfix check again.mir \
// RUN:   --before d/take.if-converter.before.mir \
// RUN:   | FileCheck %s --check-prefix=AGAIN
// CHECK: t2ADCri {{.*}}, implicit killed $cpsr, implicit-def dead undef $cpsr
// AGAIN: 1 error, 0 warnings (1 early-kill)

extern long long Total;
#define STATEMENT Total += Size
#include "Inputs/take.h"
