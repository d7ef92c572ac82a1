// Folders, lists and parallel checks.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

TEST_CASE("A folder stands for the .mir files below it in order") {
  Workplace Here;
  Here.write("d/z.mir", Broken);
  Here.write("d/deep.mir/b.mir", Fixed + named(Broken, "g"));
  Here.write("d/a.mir", replaced(Fixed, ": true", ": false"));
  Here.write("d/notes.txt", "no MIR");
  std::filesystem::create_directory_symlink(".", "d/loop");
  Run Result = checkAsJson({"d", "d/z.mir"});
  CHECK(Result.Status == 1);
  CHECK(field(Result.json(), "files.*.path") ==
        "d/a.mir d/deep.mir/b.mir d/z.mir");
  CHECK_THAT(runMirfix({"check", "d"}).Out,
             Catch::EndsWith("3 files, 3 functions checked, 1 skipped: 6 "
                             "errors, 0 warnings (2 early-kill, 2 missing-def, "
                             "2 missing-live-in)\n"));
}

TEST_CASE("The option --files-from takes a file or standard input") {
  Workplace Here;
  Here.write("a b.mir", Broken);
  Here.write("d/c.mir", Fixed);
  std::string List = "\xEF\xBB\xBF"
                     "d\r\n\r\na b.mir";
  Here.write("list", List);
  Run Result = checkAsJson({"--files-from", GENERATE("list", "-")}, List);
  CHECK(Result.Status == 1);
  CHECK(pick(Result.json(), "files.*.path") == Words{"d/c.mir", "a b.mir"});
}

TEST_CASE("Having nothing to check is no success") {
  Workplace Here;
  Here.write("d/notes.txt", "");
  Here.write("a.mir", Fixed);
  checkRefusal(checkAsJson({"a.mir", "d"}), "d: error: there is no .mir file");
  checkRefusal(checkAsJson({"--files-from=-"}, "\n"), "names no file");
  checkRefusal(checkAsJson({"--files-from=gone"}), "gone: ");
}

TEST_CASE("The report is the same for any number of jobs") {
  Workplace Here;
  std::string Text = Broken;
  for (int Index = 0; Index != 8; ++Index) {
    Text += named(Index % 2 ? Broken : Fixed, fmt::format("g{}", Index));
    Here.write(fmt::format("{}.mir", Index), Index % 3 ? Text : "no MIR");
  }
  std::string Format = GENERATE("text", "json", "sarif", "github");
  Run One = runMirfix({"check", ".", "--format=" + Format, "-j1"});
  Run Many = runMirfix({"check", ".", "--format=" + Format, "-j5"});
  CHECK(One.Status == 2);
  CHECK_THAT(One.Out, Contains("7.mir") && Contains("early-kill"));
  CHECK(Many.Status == One.Status);
  CHECK(Many.Out == One.Out);
  CHECK(Many.Err == One.Err);
}

TEST_CASE("A hang or a fatal error in LLVM costs one file") {
  Workplace Here;
  Here.write("a.mir", Broken);
  Here.write("fatal.mir", "# RUN: llc -mtriple=riscv32 -mcpu=generic-rv64\n" +
                              mirFile("bb.0:\n  PseudoRET"));
  Run Fatal = checkAsJson({"fatal.mir", "a.mir", "-j1"});
  checkRefusal(Fatal, "fatal.mir: error: the check stopped with LLVM's error");
  CHECK(faultsIn(Fatal) == Faults);

  REQUIRE(run({"mkfifo", "hang.mir"}).Status == 0);
  Run Hung = checkAsJson({"hang.mir", "a.mir", "--timeout=2"});
  checkRefusal(Hung, "hang.mir: error: the check did not finish in 2 seconds");
  CHECK(faultsIn(Hung) == Faults);
}

TEST_CASE("Progress over files shows on a terminal only") {
  Workplace Here;
  Here.write("a.mir", Fixed);
  Here.write("b.mir", Fixed);
  CHECK_THAT(runOnTerminal(R"("$MIRFIX" check .)").Out,
             Contains("1 of 2 files"));
  CHECK(runMirfix({"check", "."}).Err.empty());
}
