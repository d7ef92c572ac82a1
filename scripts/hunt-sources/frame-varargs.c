// Variable arguments, and structures that are split between registers and the
// stack.

#include <stdarg.h>

// LLVM cannot split the stack of such a function.
#define VARIADIC __attribute__((no_split_stack))

typedef struct {
  int Words[7];
} Record;

int next(int);
int format(const char *, va_list);
int print(const char *, ...);
Record change(int, Record);

VARIADIC long long sum(int Count, ...) {
  va_list List;
  va_start(List, Count);
  long long Sum = 0;
  while (Count--)
    Sum += Count & 1 ? va_arg(List, long long) : next(va_arg(List, int));
  va_end(List);
  return Sum;
}

VARIADIC int forward(const char *Text, int Level, ...) {
  if (Level < 2)
    return 0;
  va_list List, Copy;
  va_start(List, Level);
  va_copy(Copy, List);
  int Size = format(Text, List) + format(Text, Copy);
  va_end(Copy);
  va_end(List);
  return Size;
}

VARIADIC double mixed(double First, ...) {
  va_list List;
  va_start(List, First);
  First += va_arg(List, double) * va_arg(List, Record).Words[5];
  va_end(List);
  return First;
}

int calls(int A, double B, long long C, Record R) {
  return print("", A, B, C, R, B * 2, A + 1) + print("", C, A);
}

Record byValue(int A, Record R) {
  R.Words[A & 3] = next(A);
  return change(R.Words[0], change(A, R));
}
