// The logs of a sound compile raise nothing. The function has a jump table, a
// variadic call and inline assembly, which a log prints in forms of its own.
// REQUIRES: clang

// DEFINE: %{log} = -O2 -S %s -o /dev/null -mllvm -print-after-all 2> %t
// DEFINE: %{clean} = - < %t | FileCheck %s

// RUN: clang --target=hexagon -g0 %{log}
// RUN: mirfix blame --mtriple=hexagon %{clean}
// RUN: clang --target=hexagon -g %{log}
// RUN: mirfix blame --mtriple=hexagon %{clean}
// RUN: clang --target=thumbv7em-none-eabihf -g0 %{log}
// RUN: mirfix blame --mtriple=thumbv7em-none-eabihf %{clean}
// RUN: clang --target=thumbv7em-none-eabihf -g %{log}
// RUN: mirfix blame --mtriple=thumbv7em-none-eabihf %{clean}

// CHECK: 1 function checked, 0 skipped: 0 errors, 0 warnings

int g(int, ...);

int choose(int x, int y) {
  switch (x) {
  case 0:
    return g(1);
  case 1:
    return y * 3;
  case 2:
    return g(y, 2.0) + y;
  case 3:
    return y ^ 7;
  case 4:
    __asm__ volatile("" : "+r"(y) : : "memory");
    return y;
  }
  return x > y ? x : 0;
}
