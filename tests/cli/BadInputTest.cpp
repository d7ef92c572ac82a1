// Input and usage that mirfix must refuse, with the cause and the place.

#include "Findings.h"

using namespace mirfix::test;
using namespace std::string_literals;

namespace {

void checkRefusedEverywhere(const std::string &Text,
                            const std::string &Reason) {
  CAPTURE(Text);
  Workplace Here;
  Here.write("bad.mir", Text);
  Here.write("good.mir", Broken);
  Run Checked = checkAsJson({"bad.mir", "good.mir"});
  checkRefusal(Checked, Reason);
  CHECK(field(Checked.json(), "files.0.error") != "null");
  CHECK(faultsIn(Checked) == Faults);

  checkRefusal(runMirfix({"bad.mir", "-o", "good.mir"}), Reason);
  CHECK(readFile("good.mir") == Broken);
}

} // namespace

TEST_CASE("A bad instruction is refused at its line") {
  auto [Line, Reason] = GENERATE(table<std::string, std::string>({
      {"$r2 = A2_gone $r1, 1", "11: error: unknown opcode 'A2_gone'"},
      {"$r99 = A2_addi $r1, 1", "5: error: unknown register '$r99'"},
      {"$r2 = A2_addi $r1 1", "23: error: expected ','"},
      {"$r2 = A2_addi $r1", "5: error: A2_addi takes 3 operands"},
      {"$r2 = A2_addi $r1, 1, 2", "5: error: A2_addi takes 3 operands"},
      {"$r2 = A2_addi $r1, %bb.7", "24: error: the function has no block bb.7"},
      {"$r2 = COPY", "5: error: COPY takes 2 operands"},
      {"PHI", "5: error: a PHI needs"},
      {"INLINEASM", "5: error: inline assembly needs"},
      {"BUNDLE {", "5: error: this bundle is never closed"},
      {"}", "5: error: this '}' closes no bundle"},
  }));
  checkRefusedEverywhere(replaced(Fixed, "$r2 = A2_addi $r1, 1", Line),
                         "bad.mir:9:" + Reason);
}

TEST_CASE("A damaged file is refused") {
  auto [Old, New, Reason] =
      GENERATE(table<std::string, std::string, std::string>({
          {"name: f\n", "", "it has no 'name'"},
          {"name: f", "name: ", "bad.mir:3:1: error: 'name' has no value"},
          {": true", ":", "bad.mir:4:1: error: 'tracksRegLiveness' has no"},
          {"tracksRegLiveness", "trackRegLiveness", "did you mean"},
          {": true", ": ture", "bad.mir:4:1: error: in the function's header"},
          {"  bb.1:", "<<<<<<< HEAD\n  bb.1:", "bad.mir:14:1: error: expected"},
          {"bb.1:", "bb.0:", "bad.mir:14:"},
          {"liveins: $r0", "liveins: %r0", "expected a physical register"},
          {"...\n", "...\n" + Fixed, "duplicate function 'f'; the first is at"},
          {"---\n", "--- |\n  define oops\n...\n---\n", "bad.mir:3:"},
          {"=hexagon", "=arm", "unknown opcode 'A2_addi' for arm"},
          {"=hexagon", "=zork", "unknown target 'zork'"},
          {"=hexagon", "=hexagon -mcpu=zork", "'zork' is no cpu"},
          {"=hexagon", "=hexagon -mattr=+zork", "'+zork' is no feature"},
          {"-mtriple=hexagon", "", "no target: pass --mtriple"},
      }));
  checkRefusedEverywhere(replaced(Fixed, Old, New), Reason);
}

TEST_CASE("A file that is not MIR is refused as what it is") {
  auto [Text, Reason] = GENERATE(table<std::string, std::string>({
      {"", "the file is empty"},
      {"\177ELF\2\1\1\0\0"s, "a binary file"},
      {"\xFF\xFE-\0-\0-\0\n\0"s, "UTF-8"},
      {"BC\xC0\xDE\x35\x14\0\0"s, "bitcode, not MIR; run 'mirfix blame'"},
      {"define void @f() {\n  ret void\n}\n", "IR, not MIR; run 'mirfix blame"},
      {"int main() { return 0; }\n", "bad.mir:1:1: error:"},
      {"# only a comment\n", "without a machine function"},
      {"--- |\n  target triple = \"hexagon\"\n...\n", "machine function"},
  }));
  checkRefusedEverywhere(Text, Reason);
}

TEST_CASE("A truncated file does not pass as clean") {
  std::string Last =
      GENERATE("Liveness: true\n", "body: |\n", "  bb.0:\n", "$r1, $p0\n",
               "$r2 = A2_ad", "$r1, 1", "  bb.1:\n", "A2_tfrsi 3\n",
               "liveins: $r0, $r3", "killed $r3", "implicit-def dead");
  checkRefusedEverywhere(Fixed.substr(0, Fixed.find(Last) + Last.size()),
                         "bad.mir:");
}

TEST_CASE("Functions around an unreadable one are still checked") {
  std::string Gone = named(replaced(Fixed, "A2_addi", "A2_gone"), "g");
  Run Result = checkAsJson({"-"}, Broken + Gone + named(Broken, "h"));
  checkRefusal(Result, "unknown opcode 'A2_gone' for hexagon in LLVM 22");
  CHECK(field(Result.json(), "files.0.skipped.*.function") == "g");
  CHECK(faultsIn(Result) == joined(Faults, Faults));
}

TEST_CASE("A function without liveness fails only alone or under --strict") {
  std::string Untracked = named(replaced(Broken, ": true", ": false"), "g");
  Run Beside = checkAsJson({"-"}, Fixed + Untracked);
  CHECK(Beside.Status == 0);
  CHECK(field(Beside.json(), "files.0.skipped.*.function") == "g");
  CHECK(runMirfix({"-"}, Broken + Untracked).Out == Fixed + Untracked);
  checkRefusal(checkAsJson({"-"}, Untracked), "no function was checked");
  checkRefusal(checkAsJson({"-", "--strict"}, Fixed + Untracked), "--strict");
}

TEST_CASE("Input over 1 GiB is refused") {
  Workplace Here;
  std::filesystem::resize_file(Here.write("big.mir", Fixed), (1U << 30) + 1);
  std::string Command = GENERATE("", "check", "live", "blame", "check - <");
  checkRefusal(runScript("\"$MIRFIX\" " + Command + " big.mir"), "1 GiB");
}

TEST_CASE("Bad usage is refused with the cause") {
  Workplace Here;
  Here.write("a.mir", Broken);
  auto [Arguments, Reason] = GENERATE(table<Words, std::string>({
      {Words{}, "give a .mir file"},
      {{"check"}, "give files or folders"},
      {{"chek", "a.mir"}, "chek"},
      {{"gone.mir"}, "gone.mir: error: cannot read it: No such file"},
      {{"a.mir", "--zork"}, "--zork"},
      {{"a.mir", "-i", "--diff"}, "--diff"},
      {{"a.mir", "-i", "-o", "b.mir"}, "--output"},
      {{"-", "-i"}, "-i needs a file"},
      {{"check", "a.mir", "-j", "-1"}, "--jobs"},
      {{"check", "a.mir", "--format=dot"}, "--format"},
      {{"check", "a.mir", "--disable=zork"}, "there is no rule 'zork'"},
      {{"check", "a.mir", "--mllvm=-zork"}, "-zork"},
  }));
  CAPTURE(Arguments);
  Run Result = runMirfix(Arguments);
  checkRefusal(Result, Reason);
  CHECK(Result.Out.empty());
  CHECK(readFile("a.mir") == Broken);
}
