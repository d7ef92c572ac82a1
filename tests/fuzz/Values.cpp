// The value check. Each function of the input is what a pass made of the one
// before.

#include "Fuzz.h"

#include "check/Checker.h"
#include "mir/InputFile.h"

void mirfix::test::fuzzValues(StringRef Input) {
  std::optional<TargetSpec> Target = targetFor(Input);
  if (!Target)
    return;
  std::vector<Remark> Problems;
  auto File =
      InputFile::open(Source("fuzz.mir", Input), "fuzz.mir", *Target, Problems);
  if (!File)
    return;
  Checker Check({});
  std::optional<values::Program> Before;
  for (const FunctionDocument &Document : File->Docs.Functions) {
    LoadedFunction Loaded = File->Functions->load(Document);
    if (!Loaded.MF || !Loaded.MF->getRegInfo().tracksLiveness())
      continue;
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    if (Before)
      Check.run(Facts, &*Before);
    // A pass that does nothing changes no value.
    Before = Check.programOf(Facts);
    require(Check.run(Facts, &*Before).Reads.Changed == 0);
  }
}
