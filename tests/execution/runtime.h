// What a test program may use, and what it must define.

#ifndef MIRFIX_TESTS_EXECUTION_RUNTIME_H
#define MIRFIX_TESTS_EXECUTION_RUNTIME_H

typedef __UINT32_TYPE__ U32;
typedef __UINT64_TYPE__ U64;

/// Keeps a function whole, with the standard calling convention.
#define SUBJECT __attribute__((noinline))

/// Returns a hash of X, and overwrites the caller-saved core registers.
U32 opaque(U32 X);

/// Adds a value to the checksum.
void record(U64 Value);

/// Defined by each program: its work, and the checksum that must come of it.
void run(void);
extern const U32 Expected;

#endif
