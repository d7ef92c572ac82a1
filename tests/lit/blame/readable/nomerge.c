// MIParser does not know this flag.

// RUN: rm -rf %t && mkdir %t && cd %t && %thumb %s -o a.ll
// RUN: %exits 1 mirfix blame a.ll --save-dumps d
// RUN: %read d/take.if-converter.before.mir

void *grow(unsigned) __attribute__((nomerge));
#define STATEMENT Top += Size
#include "Inputs/take.h"
