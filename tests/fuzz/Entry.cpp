// One program holds all targets, since linking LLVM is slow. MIRFIX_FUZZ names
// the one to run; without it, each input goes to all of them.

#include "Fuzz.h"

using namespace mirfix;
using namespace mirfix::test;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  constexpr std::pair<const char *, void (*)(StringRef)> Targets[] = {
      {"Scanner", fuzzScanner}, {"Projection", fuzzProjection},
      {"Log", fuzzLog},         {"Baseline", fuzzBaseline},
      {"Patcher", fuzzPatcher}, {"Repair", fuzzRepair},
      {"Values", fuzzValues},   {"Database", fuzzDatabase},
      {"Cuts", fuzzCuts},
  };
  static const StringRef Chosen = std::getenv("MIRFIX_FUZZ");
  require(Chosen.empty() ||
          is_contained(llvm::make_first_range(Targets), Chosen));
  for (auto [Name, Target] : Targets)
    if (Chosen.empty() || Chosen == Name)
      Target({Data, Size});
  return 0;
}

#ifndef MIRFIX_LIBFUZZER
/// Without libFuzzer, it replays the files that it is given.
int main(int Count, char **Arguments) {
  for (const char *Path : ArrayRef(Arguments, Count).drop_front()) {
    Source File = cantFail(Source::read(Path));
    LLVMFuzzerTestOneInput(File.text().data(), File.text().size());
  }
}
#endif
