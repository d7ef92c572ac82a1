// The convention lists fpexc as callee-saved, which a Cortex-M does not have.
//
// REQUIRES: clang, llvm-22
// RUN: %exits 0 mirfix blame -- clang \
// RUN:   -target thumbv7em-none-eabihf -mcpu=cortex-m4 \
// RUN:   -O2 -c %s -o %t.o

void work(void);
__attribute__((interrupt_save_fp("IRQ"))) void handler(void) { work(); }
