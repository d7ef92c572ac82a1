// d8 and d9 are saved through a pointer that the prologue aligns.
//
// REQUIRES: clang, llvm-22
// RUN: %exits 0 mirfix blame -- clang -target armv7-apple-ios -O2 -c %s -o %t.o

double step(double);
double f(double a, double b) {
  return step(a * b) * step(a + b) + (a * b) * (a + b);
}
