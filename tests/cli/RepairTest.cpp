// The repair command: where its output goes, and which repairs it makes.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

const std::string Clobbered = mirFile(R"(
bb.0:
  liveins: $r1
  BL &g, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp
  $r0 = ADDri killed $r1, 1, 14, $noreg, $noreg
  BX_RET 14, $noreg, implicit $r0
)");

const std::string Unreadable = named(replaced(Fixed, "A2_addi", "A2_x"), "g");

size_t filesHere() {
  return std::distance(fs::directory_iterator("."), fs::directory_iterator());
}

} // namespace

TEST_CASE("A repair goes to standard output and its report to standard error") {
  Workplace Here;
  Here.write("in.mir", Broken);
  Words Arguments =
      GENERATE(Words{"in.mir"}, Words{"in.mir", "-o", "-"}, Words{"-"});
  CAPTURE(Arguments);
  Run Result = runMirfix(Arguments, Broken);
  CHECK(Result.Status == 0);
  CHECK(Result.Out == Fixed);
  CHECK_THAT(Result.Err, Contains(":9:19: note: repaired (safe)") &&
                             Contains(":11:5: note: repaired (assumed)") &&
                             Contains("3 repaired, 1 of them on an assum"));
  CHECK(readFile("in.mir") == Broken);
}

TEST_CASE("A repair keeps the links and permissions of the file it replaces") {
  Workplace Here;
  Here.write("in.mir", Broken);
  Here.write("real.mir", Broken);
  fs::permissions("real.mir", fs::perms(0640));
  fs::create_symlink("real.mir", "link.mir");
  Words Arguments = GENERATE(Words{"-i", "real.mir"}, Words{"-i", "link.mir"},
                             Words{"in.mir", "-o", "link.mir"},
                             Words{"real.mir", "-o", "real.mir"});
  CAPTURE(Arguments);
  Run Result = runMirfix(Arguments);
  CHECK(Result.Status == 0);
  CHECK(Result.Out.empty());
  CHECK(readFile("real.mir") == Fixed);
  CHECK(fs::is_symlink("link.mir"));
  CHECK(fs::status("real.mir").permissions() == fs::perms(0640));
  CHECK(filesHere() == 3);
}

TEST_CASE("A new output file gets its permissions from the umask") {
  Workplace Here;
  Here.write("in.mir", Broken);
  CHECK(runScript(R"(umask 027; "$MIRFIX" in.mir -o out.mir)").Status == 0);
  CHECK(readFile("out.mir") == Fixed);
  CHECK(fs::status("out.mir").permissions() == fs::perms(0640));
}

TEST_CASE("A file without errors stays as it is") {
  Workplace Here;
  Here.write("in.mir", Fixed);
  auto Old = fs::last_write_time("in.mir") - std::chrono::hours(1);
  fs::last_write_time("in.mir", Old);
  CHECK(runMirfix({"in.mir"}).Out == Fixed);
  CHECK(runMirfix({"in.mir", "--diff"}).Out.empty());
  CHECK(runMirfix({"in.mir", "-i"}).Status == 0);
  CHECK((fs::last_write_time("in.mir") == Old));
}

TEST_CASE("git applies the diff of a repair") {
  Workplace Here;
  std::string Name = GENERATE("in.mir", "./deep/a b.mir", "\"é\"\t\n\\.mir");
  Here.write(Name, Broken + named(Fixed, "g") + named(Broken, "h"));
  Run Diff = runMirfix({"--diff", GENERATE(0, 1) ? Here.path(Name) : Name});
  CAPTURE(Diff.Out);
  CHECK(Diff.Status == 0);
  CHECK(run({"git", "apply"}, Diff.Out).Status == 0);
  CHECK(readFile(Name) == Fixed + named(Fixed, "g") + named(Fixed, "h"));
}

TEST_CASE("With --safe-only the assumed repair is left as an error") {
  Run Result = runMirfix({"-", "--safe-only"}, Broken);
  CHECK(Result.Status == 1);
  CHECK(Result.Out == SafelyFixed);
  CHECK_THAT(Result.Err, Contains("not made under --safe-only"));
}

TEST_CASE("A clobbered value is repaired only with --assume-undef") {
  Words Arguments = {"-", "--mtriple=armv7"};
  Run Refused = runMirfix(Arguments, Clobbered);
  CHECK(Refused.Status == 1);
  CHECK(Refused.Out == Clobbered);
  CHECK_THAT(Refused.Err, Contains("clobbered-value") && Contains("no repair"));

  Arguments.push_back("--assume-undef");
  Run Vouched = runMirfix(Arguments, Clobbered);
  CHECK(Vouched.Status == 0);
  CHECK(Vouched.Out ==
        replaced(Clobbered, "$r0 =", "$r1 = IMPLICIT_DEF\n    $r0 ="));
  CHECK_THAT(Vouched.Err, Contains("repaired (assumed)"));

  Arguments.push_back("--safe-only");
  CHECK(runMirfix(Arguments, Clobbered).Out == Clobbered);
}

TEST_CASE(
    "The option --pedantic shows more warnings and --strict repairs them") {
  std::string Stale = replaced(Fixed, "$r0, $r2\n", "$r0, $r2, $r4\n");
  auto [Flags, Shown, Repairs] = GENERATE(table<Words, std::string, bool>({
      {Words{}, "0 errors, 0 warnings", false},
      {{"--strict"}, "0 errors, 0 warnings", false},
      {{"--pedantic"}, "0 errors, 1 warning (1 stale-live-in)", false},
      {{"--pedantic", "--strict"}, "1 error, 0 warnings (1 stale-live", true},
  }));
  CAPTURE(Flags);
  Run Result = runMirfix(joined({"-"}, Flags), Stale);
  CHECK(Result.Status == 0);
  CHECK(Result.Out == (Repairs ? Fixed : Stale));
  CHECK_THAT(Result.Err, Contains(Shown));
  CHECK(checkAsJson(joined({"-"}, Flags), Stale).Status == (Repairs ? 1 : 0));
}

TEST_CASE("A disabled rule is neither reported nor repaired") {
  Run Result = runMirfix({"--disable", "missing-def", "-"}, Broken);
  CHECK(Result.Status == 0);
  CHECK(Result.Out == SafelyFixed);
  CHECK_THAT(Result.Err, !Contains("missing-def"));
  CHECK(faultsIn(checkAsJson(
            {"--disable=early-kill", "--disable=missing-live-in", "-"},
            Broken)) == Words{"missing-def $r3"});
}

TEST_CASE("A repair that does not hold leaves its function as it was") {
  // While PHIs are allowed, LLVM forbids such a live-in after the entry block.
  std::string Stuck = named(mirFile(R"(
bb.0:
  successors: %bb.1
  $r0 = A2_tfrsi 1
bb.1:
  PS_jmpret $r31, implicit-def dead $pc, implicit $r0
)",
                                    "", "noPhis: false\n"),
                            "g");
  Run Result = runMirfix({"-"}, Broken + Stuck);
  CHECK(Result.Status == 1);
  CHECK(Result.Out == Fixed + Stuck);
  CHECK_THAT(Result.Err, Contains("'g' is left as it was") &&
                             Contains("4 errors") && Contains("3 repaired"));
}

TEST_CASE("An unreadable function stops all writing unless --keep-going") {
  Workplace Here;
  Here.write("in.mir", Broken + Unreadable);
  Here.write("out.mir", "old");
  for (const char *Output : {"-o-", "-oout.mir", "-onew.mir", "-i", "--diff"}) {
    CAPTURE(Output);
    Run Result = runMirfix({"in.mir", Output});
    checkRefusal(Result, "nothing was written; --keep-going");
    CHECK(Result.Out.empty());
    CHECK_THAT(Result.Err, Contains("[early-kill]") && !Contains("repaired ("));
  }
  CHECK(readFile("in.mir") == Broken + Unreadable);
  CHECK(readFile("out.mir") == "old");
  CHECK(filesHere() == 2);

  checkRefusal(runMirfix({"in.mir", "-i", "--keep-going"}), "'A2_x'");
  CHECK(readFile("in.mir") == Fixed + Unreadable);
}

TEST_CASE("An output that cannot be written is named with the cause") {
  Workplace Here;
  Here.write("in.mir", Broken);
  auto [Script, Reason] = GENERATE(table<std::string, std::string>({
      {"in.mir -o no/out.mir", "no/out.mir: No such file"},
      {"in.mir -o .", ".: Is a directory"},
      {"in.mir -o /dev/full", "/dev/full: No space left"},
      {"in.mir >/dev/full", "standard output: No space left"},
      {"check in.mir >/dev/full", "standard output: No space left"},
      {"live in.mir >/dev/full", "standard output: No space left"},
  }));
  Run Result = runScript("\"$MIRFIX\" " + Script);
  checkRefusal(Result, "cannot write " + Reason);
  CHECK_THAT(Result.Err, !Contains("repaired ("));
}

TEST_CASE("A write that fails half way damages nothing") {
  Workplace Here;
  std::string Large = Broken + "# " + std::string(100000, 'x') + "\n";
  Here.write("in.mir", Large);
  Here.write("out.mir", "old");
  std::string Output = GENERATE("-i", "-o out.mir", "-o new.mir");
  checkRefusal(
      runScript(R"(trap '' XFSZ; ulimit -f 16; "$MIRFIX" in.mir )" + Output),
      "cannot write");
  CHECK(readFile("in.mir") == Large);
  CHECK(readFile("out.mir") == "old");
  CHECK(filesHere() == 2);
}
