// Start-up code for qemu-user. Exits with 0 if the checksum is right, else 42.

#include "runtime.h"

static U32 Checksum;

void record(U64 Value) {
  Checksum = opaque(Checksum ^ (U32)Value) + (U32)(Value >> 32);
}

U32 opaque(U32 X) {
#if defined(__arm__)
  __asm__ volatile(".irp n,0,1,2,3,12\n mov r\\n, #90\n .endr" ::
                       : "r0", "r1", "r2", "r3", "r12");
#elif defined(__hexagon__)
  __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,14,28\n r\\n = #90\n .endr" ::
                       : "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r14",
                         "r28");
#endif
  X = (X ^ X >> 15) * 0x2c1b3c6d + 0x9e3779b9;
  return X ^ X >> 13;
}

static void leave(int Status) {
#if defined(__arm__)
  __asm__ volatile("mov r0, %0\n mov r7, #1\n svc #0" ::"r"(Status) : "r0");
#elif defined(__hexagon__)
  __asm__ volatile("r0 = %0\n r6 = #93\n trap0(#1)" ::"r"(Status) : "r0", "r6");
#endif
}

void _start(void) {
  run();
  leave(Checksum == Expected ? 0 : 42);
}
