#include "state.h"

int sum(const struct State *S) { return S->Count + S->Bits; }
