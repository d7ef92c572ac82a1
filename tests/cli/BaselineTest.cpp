// Baselines: known findings pass, new ones fail, and vanished ones are named.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

void record(const Workplace &Here, const std::string &Text) {
  Here.write("a.mir", Text);
  REQUIRE(runMirfix({"check", "a.mir", "--write-baseline=b.json"}).Status == 0);
}

Run compare(const Workplace &Here, const std::string &Text,
            const Words &Flags = {}) {
  Here.write("a.mir", Text);
  return checkAsJson(joined({"a.mir", "--baseline=b.json"}, Flags));
}

} // namespace

TEST_CASE("A baseline survives changes that leave its faults in place") {
  Workplace Here;
  record(Here, Broken);
  auto [Old, New] = GENERATE(table<std::string, std::string>({
      {"---", "# One more line.\n\n---"},
      {"bb.", "bb.1"},
      {"\n", "\r\n"},
      {" = ", "  =  /* a comment */ "},
      {"    $r2 = A2_addi", "    $r7 = A2_tfrsi 7\n    $r2 = A2_addi"},
      {"---", named(Fixed, "g") + "---"},
  }));
  CAPTURE(New);
  Run Result = compare(Here, replacedAll(Broken, Old, New));
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "baseline") == R"({"known":3,"stale":[]})");
}

TEST_CASE("A baseline survives the renumbering of virtual registers") {
  Workplace Here;
  std::string Text = mirFile(R"(
bb.0:
  %1:intregs = A2_tfrsi 1
  %2:intregs = A2_addi killed %1, 1
  $r0 = A2_add %1, %2
  PS_jmpret $r31, implicit-def dead $pc, implicit $r0
)")
                         .insert(0, "# RUN: llc -mtriple=hexagon\n");
  record(Here, Text);
  CHECK(field(compare(Here, replacedAll(Text, "%", "%4")).json(),
              "baseline.known") == "1");
}

TEST_CASE("A baseline hides no new fault") {
  Workplace Here;
  record(Here, Broken);
  Run Other = compare(Here, Broken + named(Broken, "g"));
  CHECK(Other.Status == 1);
  CHECK(field(Other.json(), "files.0.findings.*.function") == "g g g");

  std::string Pair = lineAt(Broken, 9) + "\n" + lineAt(Broken, 10) + "\n";
  Run Twice = compare(
      Here, replaced(Broken, Pair, Pair + "    $r1 = A2_tfrsi 0\n" + Pair));
  CHECK(faultsIn(Twice) == Words{"early-kill $r1"});

  Here.write("copy.mir", Broken);
  CHECK(faultsIn(compare(Here, Broken, {"copy.mir"})) == Faults);
}

TEST_CASE("Baseline entries that no longer occur are reported") {
  Workplace Here;
  record(Here, Broken);
  Run Result = compare(Here, SafelyFixed);
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "baseline.stale.*.rule") ==
        "early-kill missing-live-in");
  std::string Format = GENERATE("text", "sarif", "github");
  CHECK_THAT(
      runMirfix({"check", "a.mir", "--baseline=b.json", "--format=" + Format})
          .Out,
      Contains("early-kill of $r1 in 'f' no longer occurs"));
}

TEST_CASE("A baseline entry that was not looked for is not stale") {
  Workplace Here;
  record(Here, Broken);
  Here.write("other.mir", Fixed);
  for (const Run &Result :
       {checkAsJson({"other.mir", "--baseline=b.json"}),
        compare(Here, Broken, {"--disable=early-kill"}),
        compare(Here, replaced(Broken, "A2_addi", "A2_x") + named(Fixed, "g"))})
    CHECK(field(Result.json(), "baseline.stale") == "[]");
}

TEST_CASE("A baseline works from any folder and with any name") {
  Workplace Here;
  std::string Name = "old/dumps/\"é\n\xFF.mir";
  Here.write(Name, named(Broken, R"("a\n\"\\")"));
  REQUIRE(
      runMirfix({"check", "old/dumps", "--write-baseline=old/b.json"}).Status ==
      0);
  std::filesystem::rename("old", "new");
  CHECK(checkAsJson({Here.path("new"), "--baseline=new/b.json"}).Status == 0);
  CHECK(runScript(R"(cd new/dumps && "$MIRFIX" check . --baseline=../b.json)")
            .Status == 0);
}

// Users keep such files in their repositories: never regenerate this one.
TEST_CASE("A stored baseline of version 1 still applies") {
  Workplace Here;
  Here.write("b.json", readFile(projectPath("tests/data/baseline-v1.json")));
  Run Result = compare(Here, Broken);
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "baseline") == R"({"known":3,"stale":[]})");
}

TEST_CASE("A bad baseline is refused") {
  Workplace Here;
  auto [Text, Reason] = GENERATE(table<std::string, std::string>({
      {"", "bad JSON"},
      {R"({"version": 1, "entries": [)", "bad JSON"},
      {"[]", "it needs 'version' and 'entries'"},
      {R"({"version": 1, "files": []})", "it needs 'version' and 'entries'"},
      {R"({"version": 2, "entries": []})", "format version 2"},
      {R"({"version": 1, "entries": [{"path": 1}]})", "entry 1"},
      {std::string(100000, '['), "nested too deeply"},
  }));
  checkRefusal(compare(Here, Fixed), "b.json: ");
  Here.write("b.json", Text);
  checkRefusal(compare(Here, Fixed), Reason);
}

TEST_CASE("No baseline is written from an incomplete check") {
  Workplace Here;
  Here.write("a.mir", Broken);
  Here.write("b.json", "old");
  checkRefusal(checkAsJson({"a.mir", "gone.mir", "--write-baseline=b.json"}),
               "b.json was not written");
  CHECK(readFile("b.json") == "old");
}
