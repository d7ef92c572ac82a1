// The first pass that breaks liveness. LLVM 22 has a true fault to find.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

std::string faultyIR() {
  return readFile(projectPath("tests/data/ifcvt-kill.ll"));
}

Run blame(const Words &Arguments, const std::string &Input = "") {
  return runMirfix(joined({"blame", "--format=json"}, Arguments), Input);
}

void checkBlamesIfConverter(const Run &Result) {
  INFO(Result.Out << Result.Err);
  CHECK(Result.Status == 1);
  CHECK(faultsIn(Result) == Words{"early-kill $r1"});
  CHECK(field(Result.json(), "files.0.findings.0.pass") == "if-converter");
  CHECK(field(Result.json(), "files.0.findings.0.function") == "take");
}

/// Splits a command as the shell does, and runs it with the programs under
/// test.
Run runPrinted(const std::string &Command) {
  std::string Lines = runScript("printf '%s\\n' " + Command).Out;
  auto Parts = llvm::split(llvm::StringRef(Lines).rtrim(), '\n');
  Words Arguments(std::next(Parts.begin()), Parts.end());
  return *Parts.begin() == "llc" ? runLLC(Arguments) : runMirfix(Arguments);
}

} // namespace

TEST_CASE("blame names the pass from IR or bitcode or a log") {
  std::string Form = GENERATE("IR", "bitcode", "log");
  std::string Input = faultyIR();
  if (Form == "bitcode")
    Input = run({"clang-22", "--target=thumbv8.1m.main-none-eabihf", "-xir",
                 "-c", "-emit-llvm", "-", "-o", "-"},
                Input)
                .Out;
  if (Form == "log")
    Input = runLLC({"-print-after-all"}, Input).Err;
  CAPTURE(Form);
  Workplace Here;
  checkBlamesIfConverter(blame({Here.write("input", Input)}));
  checkBlamesIfConverter(blame({"-"}, Input));
}

TEST_CASE("blame shows the instructions before and after the pass") {
  CHECK_THAT(
      runMirfix({"blame", "-"}, faultyIR()).Out,
      Contains("introduced by the pass 'if-converter'") &&
          Contains("the fault is bookkeeping") &&
          Contains("bb.5: $r0 = tMOVr killed $r1, 14") &&
          Contains("after the pass:\n    bb.0: $r0 = tMOVr killed $r1, 0"));
}

TEST_CASE("The commands that blame prints reproduce the finding") {
  Workplace Here;
  Here.write("it's $x.ll", replaced(faultyIR(), "target triple", "; triple"));
  Run Result =
      blame({"it's $x.ll", "-O3", "-mtriple=thumbv8.1m.main-none-eabihf",
             "-relocation-model=pic", "--mllvm=-enable-misched=false"});
  Words Commands = pick(Result.json(), "files.0.findings.0.reproduce.*");
  REQUIRE(Commands.size() == 3);
  CHECK_THAT(Commands[1], Contains("-O3") && Contains("model=pic") &&
                              Contains("-enable-misched=false"));
  CHECK(runPrinted(Commands[0]).Status == 0);
  CHECK(runPrinted(Commands[1]).Status == 0);
  CHECK(faultsIn(runPrinted(Commands[2] + " --format=json")) ==
        Words{"early-kill $r1"});
}

TEST_CASE("The option --save-dumps writes the one function in a form that llc "
          "reads") {
  Workplace Here;
  Run Result = blame({"-", "--save-dumps=new/dumps"},
                     faultyIR() + "define void @other() { ret void }\n");
  std::string Before = "new/dumps/take.if-converter.before.mir";
  std::string After = "new/dumps/take.if-converter.after.mir";
  CHECK(field(Result.json(), "files.0.findings.0.path") == After);
  CHECK(checkAsJson({Before}).Status == 0);
  CHECK(field(checkAsJson({After}).json(), "files.0.findings.*.line") ==
        field(Result.json(), "files.0.findings.*.line"));
  CHECK_THAT(readFile(After), !Contains("define void @other"));
  CHECK(runLLC({After, "-run-pass=machineverifier", "-o", "-"}).Status == 0);
  Run Again = runLLC({Before, "-run-pass=if-converter", "-o", "-"});
  CHECK(faultsIn(checkAsJson({"-"}, Again.Out)) == Words{"early-kill $r1"});
}

TEST_CASE("A function's name cannot lead --save-dumps out of its folder") {
  Workplace Here;
  Run Result = blame({"-", "--save-dumps=a/b"},
                     replaced(faultyIR(), "@take", "@\"../x\""));
  std::filesystem::path Saved = field(Result.json(), "files.0.findings.0.path");
  CHECK(Saved.parent_path() == "a/b");
  CHECK(faultsIn(checkAsJson({Saved})) == Words{"early-kill $r1"});
}

TEST_CASE("blame finds nothing where the options avoid the fault") {
  std::string Flag = GENERATE("-O0", "--mllvm=-stop-before=if-converter",
                              "--disable=early-kill");
  Run Result = blame({"-", Flag}, faultyIR());
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "files.0.checked") == "1");
}

TEST_CASE("blame takes a baseline") {
  Workplace Here;
  Here.write("a.ll", faultyIR());
  CHECK(blame({"a.ll", "--write-baseline=b.json"}).Status == 0);
  Run Result = blame({"a.ll", "--baseline=b.json"});
  CHECK(Result.Status == 0);
  CHECK(field(Result.json(), "baseline.known") == "1");
}

TEST_CASE("blame says why it could not check") {
  std::string Arm = "target triple = \"thumbv7-none-eabi\"\n";
  auto [Input, Reason] = GENERATE_COPY(table<std::string, std::string>({
      {Arm + "declare void @f()", "no pass was checked"},
      {"define void @f() { ret void }", "no target"},
      {Arm + "define void @f() { ret i32 }", ":2:28: error:"},
      {"", "empty"},
      {Broken, "mirfix check"},
      {Arm + "define i32 @f(i32 %a) {\n"
             "  %r = call i32 @llvm.hexagon.A2.abs(i32 %a)\n  ret i32 %r\n}",
       "A2.abs' while running the pass 'arm-isel' on 'f'"},
  }));
  checkRefusal(blame({"-"}, Input), Reason);
}

TEST_CASE("blame names the pass in which LLVM crashed") {
  // The late passes crash on a function that skipped instruction selection.
  Run Result = blame({"-", "--mllvm=-start-after=machine-cp"}, faultyIR());
  checkRefusal(Result, "crashed");
  CHECK_THAT(Result.Err, Contains("while running the pass '"));
}

TEST_CASE("blame shows progress on a terminal only") {
  Workplace Here;
  Here.write("a.ll", faultyIR());
  CHECK_THAT(runOnTerminal(R"("$MIRFIX" blame a.ll >out)").Out,
             Contains("of 1 functions"));
  CHECK(blame({"a.ll"}).Err.empty());
}
