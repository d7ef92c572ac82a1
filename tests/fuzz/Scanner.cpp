#include "Fuzz.h"

void mirfix::test::fuzzScanner(StringRef Input) {
  Source File("fuzz.mir", Input);
  scanEverything(File, scanDocuments(File.text()));
}
