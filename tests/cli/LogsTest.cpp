// The dumps in the logs of llc and clang.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

const std::string Hexagon = "--mtriple=hexagon";

std::string verifierLog(const std::string &MIR) {
  return runLLC({"-x=mir", Hexagon, "-run-pass=none", "-verify-machineinstrs",
                 "-disable-symbolication"},
                MIR)
      .Err;
}

const std::string Program = R"(
int g(int, ...);
int choose(int x, int y) {
  switch (x) {
  case 0: return g(1);
  case 1: return y * 3;
  case 2: return g(y, 2.0) + y;
  case 3: return y ^ 7;
  case 4: __asm__ volatile("" : "+r"(y) : : "memory"); return y;
  }
  return x > y ? x : 0;
}
)";

} // namespace

TEST_CASE("Findings in a verifier's log are at the log's own lines") {
  std::string Log = "[1/2] Building a.o\n" + verifierLog(Broken) + "FAILED\n";
  Log = replacedAll(Log, "\n", GENERATE("\n", "\r\n"));
  Run Result = checkAsJson({"-", Hexagon}, Log);
  CHECK(Result.Status == 1);
  REQUIRE(faultsIn(Result) == Faults);
  llvm::json::Value Json = Result.json();
  std::string Line =
      lineAt(Log, std::stoi(field(Json, "files.0.findings.0.line")));
  CHECK_THAT(
      Line.substr(std::stoi(field(Json, "files.0.findings.0.column")) - 1),
      Catch::StartsWith("killed $r1, 1"));
  CHECK_THAT(field(Json, "files.0.notes.*.message"), Contains("callee-saved"));
}

TEST_CASE("live reads a log through a pipe") {
  Workplace Here;
  Here.write("log", verifierLog(Broken));
  Run Result =
      runScript(R"(cat log | "$MIRFIX" live - --format=json )" + Hexagon);
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "functions.0.blocks.2.missing.*") == "$r2");
}

TEST_CASE("A log needs a target and must be whole and is never repaired") {
  std::string Log = verifierLog(Broken);
  checkRefusal(checkAsJson({"-"}, Log), "--mtriple");
  checkRefusal(checkAsJson({"-", Hexagon}, Log.substr(0, Log.find("bb.2:"))),
               "cut short");
  Workplace Here;
  Here.write("log", Log);
  checkRefusal(runMirfix({"log", "-i", "--keep-going", Hexagon}),
               "a log is never repaired");
  CHECK(readFile("log") == Log);
}

TEST_CASE("blame does not trust the first dump of a log to name the pass") {
  Run Result = runMirfix({"blame", "-", Hexagon}, verifierLog(Broken));
  CHECK(Result.Status == 1);
  CHECK_THAT(Result.Out, Contains("an earlier pass may be the cause"));
}

TEST_CASE("blame warns that a log of chosen passes may lack the guilty one") {
  Run Compile = runLLC({"-print-after=machine-cp,block-placement"},
                       readFile(projectPath("tests/data/ifcvt-kill.ll")));
  Run Result =
      runMirfix({"blame", "-", "--mtriple=thumbv8.1m.main"}, Compile.Err);
  CHECK(Result.Status == 1);
  CHECK_THAT(Result.Out, Contains("-print-after-all"));
}

TEST_CASE("The logs of a sound compile raise no error") {
  std::string Triple = GENERATE("hexagon", "thumbv7em-none-eabihf");
  std::string Debug = GENERATE("-g0", "-g");
  Run Compile = run({"clang-22", "--target=" + Triple, "-O2", Debug, "-xc",
                     "-S", "-", "-o", "-", "-mllvm", "-print-after-all"},
                    Program);
  REQUIRE(Compile.Status == 0);
  Run Result = runMirfix({"blame", "-", "--mtriple=" + Triple}, Compile.Err);
  CAPTURE(Triple, Debug, Result.Err);
  CHECK(Result.Status == 0);
  CHECK_THAT(Result.Out, Contains("1 function checked, 0 skipped: 0 errors"));
}

TEST_CASE("blame finds the first bad pass in a log of llc-19") {
  Words Target = {GENERATE("-mtriple=hexagon", "-mtriple=armv7-none-eabi")};
  std::string Log = run(joined({"llc-19", "-print-after-all"}, Target), R"(
declare i32 @g(i32)
define i32 @f(i32 %a, i32 %b) {
  %c = call i32 @g(i32 %a)
  %d = add i32 %c, %b
  ret i32 %d
})")
                        .Err;
  CHECK(runMirfix(joined({"blame", "-"}, Target), Log).Status == 0);

  size_t From = Log.find("(prologepilog)");
  REQUIRE(From != std::string::npos);
  Log = Log.substr(0, From) +
        replaced(Log.substr(From), "liveins: $r0, $r1", "liveins: $r0");
  Run Result = runMirfix(joined({"blame", "-", "--format=json"}, Target), Log);
  CHECK(Result.Status == 1);
  CHECK(field(Result.json(), "files.0.findings.*.register") == "$r1");
  CHECK(field(Result.json(), "files.0.findings.*.pass") == "prologepilog");
}
