#include "Fuzz.h"

#include "report/Baseline.h"

void mirfix::test::fuzzBaseline(StringRef Input) {
  auto Entries = readBaseline(Input);
  if (!Entries)
    return require(!toString(Entries.takeError()).empty());

  // Whatever the names, what is written hides exactly what was found.
  Report Findings;
  Findings.Files.emplace_back().Path = "-";
  for (const BaselineEntry &Entry : *Entries) {
    Diagnostic &Found = Findings.Files[0].Findings.emplace_back();
    Found.Function = Entry.Function;
    Found.Key = Entry.Key;
    Found.Blame.Pass = Entry.Pass;
  }
  applyBaseline(Findings, cantFail(readBaseline(writeBaseline(Findings, "b"))),
                "b");
  require(Findings.Known == Entries->size() && Findings.Stale.empty());
}
