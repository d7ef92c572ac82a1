// An interpreter: computed gotos, a stack of dynamic size, variable arguments,
// global state and tail calls in one frame.

#include <stdarg.h>

typedef struct {
  long long Whole;
  double Real;
} Cell;

Cell native(Cell, Cell);
int resume(const unsigned char *, int);
_Noreturn void panic(const char *, ...);
extern int Fuel;

__attribute__((no_split_stack)) int interpret(const unsigned char *Code,
                                              int Depth, ...) {
  static const void *const Table[] = {&&Push, &&Add, &&Call, &&Loop, &&Stop};
  if (!Depth)
    return *Code;
  _Alignas(32) Cell Globals[600];
  Cell Stack[Depth], *Top = Stack;
  va_list List;
  va_start(List, Depth);
  goto *Table[*Code++];
Push:
  *Top++ = (Cell){va_arg(List, int), va_arg(List, double)};
  goto *Table[*Code++];
Add:
  --Top, Top[-1].Whole += Top->Whole, Top[-1].Real *= Top->Real;
  goto *Table[*Code++];
Call:
  Globals[*Code * 2] = native(Top[-1], Globals[Code[1]]);
  goto *Table[*Code++];
Loop:
  if (--Fuel < 0)
    panic("", Top->Whole, Depth, Top->Real);
  Code -= Top->Whole ? *Code : 0;
  goto *Table[*Code++];
Stop:
  va_end(List);
  return Top->Whole;
}

#define STEP(N)                                                                \
  int step##N(const unsigned char *Code, int Value) {                          \
    switch (*Code) {                                                           \
    case 0:                                                                    \
      return Value;                                                            \
    case 1:                                                                    \
      return resume(Code + N, Value * Code[1] + Code[2]);                      \
    case 2:                                                                    \
      return resume(Code + 1, resume(Code + Code[1], Value) ^ Value);          \
    case 3:                                                                    \
      return interpret(Code, N, Value, 0.5);                                   \
    default:                                                                   \
      panic("", __builtin_return_address(0));                                  \
    }                                                                          \
  }
STEP(2)
STEP(3)
STEP(4)
