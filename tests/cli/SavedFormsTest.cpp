// However a file was saved, it has the same findings, and keeps its form.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

void checkForm(const std::string &Before, const std::string &After,
               const Words &Expected) {
  CAPTURE(Before);
  Workplace Here;
  Here.write("in.mir", Before);
  Run Checked = checkAsJson({"in.mir"});
  CHECK(Checked.Status == 1);
  CHECK(faultsIn(Checked) == Expected);

  Run Repaired = runMirfix({"in.mir"});
  CHECK(Repaired.Status == 0);
  CHECK(Repaired.Out == After);
  CHECK(run({"git", "apply"}, runMirfix({"in.mir", "--diff"}).Out).Status == 0);
  CHECK(readFile("in.mir") == After);
  CHECK(runMirfix({"-"}, After).Out == After);
}

} // namespace

TEST_CASE("A repair keeps the form in which a file was saved") {
  auto [Old, New] = GENERATE(table<std::string, std::string>({
      {"\n", "\r\n"},
      {"# RUN", "\xEF\xBB\xBF# RUN"},
      {"...\n", "..."},
      {"...\n", ""},
      {"\n...\n", ""},
      {"\n    ", "\n  \t"},
      {"\n  ", "\n        "},
      {"killed $r0, ", "killed\t$r0 ,\t"},
      {"$r0\n", "$r0  \t\n"},
      {"true\nbody: |", "true # Größe  \nbody:   |  "},
      {"$r1, 1\n", "$r1, 1 ; killed $r1 {\n    ; CHECK: bb.1:\n"},
      {"A2_addi ", "A2_addi /* killed $r1, é */ "},
      {"name: f", "name: 'größe: #1'"},
      {"name: f", R"(name: "\x01?f@@\"Z")"},
      {"bb.1:", "bb.1 (address-taken, align 4):"},
      {"body:", "frameInfo:\n  savePoint: ''\n  restorePoint: ''\nbody:"},
      {"---", "--- |\n  define void @f() { ret void }\n...\n---"},
      {"    successors: %bb.2\n", ""},
  }));
  REQUIRE_THAT(Broken, Contains(Old));
  checkForm(replacedAll(Broken, Old, New), replacedAll(Fixed, Old, New),
            Faults);
}

TEST_CASE("A live-in is added before the comment or the blanks of its line") {
  std::string End = GENERATE(" ; $r2", " /* $r2 */", "  \t", "\r");
  checkForm(replaced(Broken, "$r0, $r3", "$r0, $r3" + End),
            replaced(Fixed, "$r3, $r2", "$r3, $r2" + End), Faults);
}

TEST_CASE("Dumps are repaired in the form in which each llc writes them") {
  Words Arguments = joined({"-x=mir", "-mtriple=hexagon", "-run-pass=none"},
                           GENERATE(Words{}, Words{"-simplify-mir"}));
  Run Dump = GENERATE(false, true) ? run(joined({"llc-19"}, Arguments), Fixed)
                                   : runLLC(Arguments, Fixed);
  REQUIRE(Dump.Status == 0);
  std::string Damaged = replaced(Dump.Out, "addi $r1", "addi killed $r1");
  Damaged = replaced(Damaged, "    $r3 = IMPLICIT_DEF\n", "");
  checkForm(replaced(Damaged, "$r3, $r2", "$r3"), Dump.Out, Faults);
}

TEST_CASE("A dump of LLVM 14 with typed pointers is repaired") {
  std::string Dump = readFile(projectPath("tests/data/llc-14.mir"));
  checkForm(
      replaced(Dump, "cmpeqi renamable $r1", "cmpeqi killed renamable $r1"),
      Dump, {"early-kill $r1"});
}

TEST_CASE("GlobalISel dumps are repaired") {
  std::string Pass = GENERATE("irtranslator", "regbankselect");
  Run Dump = runLLC({"-mtriple=aarch64", "-global-isel", "-stop-after=" + Pass},
                    "define i32 @f(i32 %a) {\n  %b = mul i32 %a, %a\n"
                    "  %c = add i32 %b, %a\n  ret i32 %c\n}\n");
  REQUIRE(Dump.Status == 0);
  checkForm(replaced(Dump.Out, "G_MUL %0", "G_MUL killed %0"), Dump.Out,
            {"early-kill %0"});
}
