// The target comes from the flags, else the RUN line, else the IR.

#include "Findings.h"

using namespace mirfix::test;

namespace {

/// \p Head takes the place of the RUN line.
std::string withHead(const std::string &Head) {
  return Head + Broken.substr(Broken.find("---"));
}

std::string moduleFor(const std::string &Triple) {
  return "--- |\n  target triple = \"" + Triple +
         "\"\n  define void @f() { ret void }\n...\n";
}

} // namespace

TEST_CASE("The target is taken from the first source that names one") {
  auto [Flags, Head] = GENERATE(table<Words, std::string>({
      {{"--mtriple=hexagon"}, ""},
      {{"-mtriple=hexagon-unknown-elf", "-mcpu=hexagonv66"}, ""},
      {{"-mtriple", "hexagon", "-mattr=+hvxv66,-packets"}, ""},
      {{"-march=hexagon"}, ""},
      {{"--march", "hexagon"}, moduleFor("armv7")},
      {{"--mtriple=hexagon"}, "# RUN: llc -mtriple=armv7 -mcpu=cortex-a9 %s\n"},
      {{"--mcpu=hexagonv66"}, "# RUN: llc -mtriple=hexagon -mcpu=zork %s\n"},
      {Words{}, "# RUN: llc -march=hexagon %s\n"},
      {Words{}, "#RUN: not llc --mtriple hexagon %s 2>&1 | FileCheck %s\n"},
      {Words{}, "# RUN: llc %s \\\n# RUN:   -mtriple=hexagon\n"},
      {Words{}, "# RUN: rm -f %t\n# RUN: llc -mtriple=hexagon %s\n"},
      {Words{},
       "# RUN: llc -mtriple=hexagon %s\n# RUN: llc -mtriple=armv7 %s\n"},
      {Words{}, "# RUN: llc -mtriple=hexagon %s\n" + moduleFor("armv7")},
      {Words{}, "# RUN: llc %s\n" + moduleFor("hexagon")},
      {Words{}, moduleFor("hexagon")},
  }));
  CAPTURE(Flags, Head);
  Run Result = checkAsJson(joined({"-"}, Flags), withHead(Head));
  CHECK(Result.Status == 1);
  CHECK(faultsIn(Result) == Faults);
}

TEST_CASE("A target that is missing or unknown is never guessed") {
  auto [Flags, Reason] = GENERATE(table<Words, std::string>({
      {Words{}, "no target: pass --mtriple"},
      {{"--mcpu=hexagonv66"}, "no target: pass --mtriple"},
      {{"--mtriple=zork"}, "unknown target 'zork'"},
      {{"--march=zork"}, "unknown target 'zork'"},
      {{"--march=hexagon", "--mcpu=cortex-m4"}, "'cortex-m4' is no cpu"},
      {{"--march=hexagon", "--mattr=+neon"}, "'+neon' is no feature"},
      {{"--march=hexagon", "--relocation-model=zork"}, "'zork'"},
  }));
  checkRefusal(checkAsJson(joined({"-"}, Flags), withHead("")), Reason);
}

TEST_CASE("Options that reserve a register change the findings") {
  auto [Register, Flag] = GENERATE(table<std::string, std::string>({
      {"$r9", "-relocation-model=rwpi"},
      {"$r9", "-mattr=+reserve-r9"},
      {"$r11", "-frame-pointer=all"},
  }));
  CAPTURE(Flag);
  std::string Text = mirFile(fmt::format(R"(
bb.0:
  liveins: {0}
  $r0 = COPY killed {0}
  $r1 = COPY {0}
)",
                                         Register) +
                             "  BX_RET 14, $noreg");
  std::string Triple = "-mtriple=armv7-none-eabi";
  CHECK(faultsIn(checkAsJson({"-", Triple}, Text)) ==
        Words{"early-kill " + Register});
  CHECK(checkAsJson({"-", Triple, Flag}, Text).Status == 0);
  CHECK(checkAsJson({"-"},
                    fmt::format("# RUN: llc {} {}\n{}", Triple, Flag, Text))
            .Status == 0);
}
