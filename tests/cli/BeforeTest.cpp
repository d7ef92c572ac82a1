// The dump from before a pass tells a stale flag from a miscompile.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

std::string function(const std::string &Body) {
  return mirFile("bb.0:\n  liveins: $r0, $r1\n" + Body +
                 "\n  PS_jmpret $r31, implicit-def dead $pc, implicit $r0");
}

const std::string Earlier = function(R"(
  $r3 = A2_tfrsi 3
  $r2 = L2_loadri_io $r1, 8
  $r0 = L2_loadri_io $r1, 12
  $r0 = M2_maci $r0, $r2, $r3)");

const std::string Killed = replaced(Earlier, "$r1, 8", "killed $r1, 8");

Run repair(const std::string &Before, const std::string &After) {
  Workplace Here;
  Here.write("before.mir", Before);
  Here.write("after.mir", After);
  return runMirfix({"after.mir", "--before=before.mir", "--mtriple=hexagon"});
}

} // namespace

TEST_CASE("A read that gets the same value as before is bookkeeping") {
  std::string Log = runLLC({"-x=mir", "-mtriple=hexagon",
                            "-run-pass=machine-cp", "-print-before-all"},
                           Earlier)
                        .Err;
  Run Result = repair(GENERATE(false, true) ? Log : Earlier, Killed);
  CHECK(Result.Status == 0);
  CHECK(Result.Out == Earlier);
  CHECK_THAT(Result.Err, Contains("the fault is bookkeeping"));
}

TEST_CASE("A read that gets another value than before is not repaired") {
  std::string After = replaced(Earlier, "$r2 = L2_loadri_io $r1, 8",
                               "$r1 = A2_addi $r1, 8\n"
                               "    $r2 = L2_loadri_io killed $r1, 0");
  CHECK(runMirfix({"-", "--mtriple=hexagon"}, After).Status == 0);
  Run Result = repair(Earlier, After);
  CHECK(Result.Status == 1);
  CHECK(Result.Out == After);
  CHECK_THAT(Result.Err,
             Contains("[changed-producer]") &&
                 Contains("before.mir:6:5: note: before the pass") &&
                 Contains("after.mir:9:5: note: now this defines"));
}

TEST_CASE("A deleted def is not replaced by an IMPLICIT_DEF") {
  std::string After = replaced(Earlier, "    $r3 = A2_tfrsi 3\n", "");
  Run Result = repair(Earlier, After);
  CHECK(Result.Status == 1);
  CHECK(Result.Out == After);
  CHECK_THAT(Result.Err, Contains("[changed-producer]") &&
                             Contains("before.mir:8:5: note: before the pass"));
}

TEST_CASE("Without a match before the pass it cannot be told") {
  Run Result = repair(
      GENERATE(named(Earlier, "g"), function("  $r0 = A2_tfrsi 0")), Killed);
  CHECK(Result.Status == 0);
  CHECK(Result.Out == Earlier);
  CHECK_THAT(Result.Err,
             Contains("cannot be told") && !Contains("bookkeeping"));
}

TEST_CASE("Evidence that cannot be read stops the repair") {
  Run Result = repair(
      GENERATE(std::string(), replaced(Earlier, "A2_tfrsi", "A2_x")), Killed);
  checkRefusal(Result, "before.mir:");
  CHECK(Result.Out.empty());
  checkRefusal(checkAsJson({"-", "--before=gone.mir"}, Fixed), "gone.mir: ");
}
