#include "Fuzz.h"

void mirfix::test::fuzz(StringRef Input) {
  Source File("fuzz.mir", Input);
  scanEverything(File, scanDocuments(File.text()));
}
