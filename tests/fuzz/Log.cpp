#include "Fuzz.h"

#include "log/LogLines.h"

void mirfix::test::fuzz(StringRef Input) {
  Source File("fuzz.log", Input);
  if (isLog(File.text())) {
    Source Plain(File.path(),
                 plainLog(File.text()).value_or(File.text().str()));
    scanEverything(Plain, scanLog(Plain.text()));
  }
}
