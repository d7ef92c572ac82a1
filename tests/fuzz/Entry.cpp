#include "Fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  mirfix::test::fuzz({Data, Size});
  return 0;
}
