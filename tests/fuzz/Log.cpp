#include "Fuzz.h"

void mirfix::test::fuzz(StringRef Input) {
  Source File("fuzz.log", Input);
  if (isLog(File.text()))
    scanEverything(File, scanLog(File.text()));
}
