#include "report/Baseline.h"

#include <catch2/catch.hpp>

using namespace mirfix;

TEST_CASE("a finding with a pass leaves the entry of one without") {
  Report Findings;
  FileReport &File = Findings.Files.emplace_back();
  File.Path = "-";
  for (const char *Pass : {"if-converter", ""}) {
    Diagnostic &Found = File.Findings.emplace_back();
    Found.Function = "f";
    Found.Key = {"missing-live-in", "$r0", ""};
    Found.Blame.Pass = Pass;
  }
  applyBaseline(Findings, cantFail(readBaseline(writeBaseline(Findings, "b"))),
                "b");
  CHECK(Findings.Known == 2);
}
