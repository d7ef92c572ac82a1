// --infer-liveness, for functions written without live-in lists.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

const std::string Inferred = R"(# RUN: llc -mtriple=hexagon %s -o -
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    successors: %bb.1
    liveins: $r1
    $r2 = A2_tfrsi 0 ; the sum

  bb.1:
    successors: %bb.1, %bb.2
    liveins: $r1, $r2
    $r2 = A2_add $r2, $r1
    $p0 = C2_cmpgti $r2, 9
    J2_jumpf $p0, %bb.1, implicit-def $pc

  bb.2:
    liveins: $r2
    $r0 = COPY $r2
    PS_jmpret $r31, implicit-def dead $pc, implicit $r0
...
)";

std::string untracked(const std::string &Key = "") {
  std::string Text = replaced(Inferred, "tracksRegLiveness: true\n", Key);
  for (std::string List : {"$r1", "$r1, $r2", "$r2"})
    Text = replaced(Text, "    liveins: " + List.append("\n"), "");
  return Text;
}

Run infer(const std::string &Text) {
  return runMirfix({"-", "--infer-liveness"}, Text);
}

} // namespace

TEST_CASE("Inference writes the live-in lists and turns tracking on") {
  std::string Text = untracked(GENERATE("", "tracksRegLiveness: false\n"));
  std::string End = GENERATE("\n", "\r\n");
  Run Result = infer(replacedAll(Text, "\n", End));
  CHECK(Result.Status == 0);
  CHECK(Result.Out == replacedAll(Inferred, "\n", End));
  CHECK_THAT(Result.Err, Contains("wrote the live-in lists of 'f'"));
  CHECK(runLLC({"-x=mir", "-mtriple=hexagon", "-run-pass=machineverifier"},
               Result.Out)
            .Status == 0);
}

TEST_CASE("Inference completes a partial list and repairs the flags") {
  std::string Text = replaced(untracked(), "    $r2 = A2_add $r2, $r1",
                              "    liveins: $r1\n"
                              "    $r2 = A2_add $r2, killed $r1");
  Run Result = infer(Text);
  CHECK(Result.Out == Inferred);
  CHECK_THAT(Result.Err, Contains("[early-kill]"));
}

TEST_CASE("Inference treats tracked functions as usual") {
  CHECK(infer(Broken + named(untracked(), "g")).Out ==
        Fixed + named(Inferred, "g"));
}

TEST_CASE("Inference is suggested and lets check see an untracked function") {
  checkRefusal(runMirfix({"-"}, untracked()), "--infer-liveness");
  std::string Text = replaced(untracked(), "$r2, 9", "killed $r2, 9");
  Run Result = checkAsJson({"-", "--infer-liveness"}, Text);
  CHECK(Result.Status == 1);
  REQUIRE(faultsIn(Result) == Words{"early-kill $r2"});
  CHECK_THAT(
      lineAt(Text, std::stoi(field(Result.json(), "files.0.findings.0.line"))),
      Contains("killed $r2"));
}
