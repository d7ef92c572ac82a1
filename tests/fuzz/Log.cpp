#include "Fuzz.h"

#include "log/Log.h"

void mirfix::test::fuzzLog(StringRef Input) {
  Source File("fuzz.log", Input);
  if (classifyInput(File.text()).Kind == InputKind::Log) {
    Source Plain(File.path(),
                 plainLog(File.text()).value_or(File.text().str()));
    scanEverything(Plain, scanLog(Plain.text()));
  }
}
