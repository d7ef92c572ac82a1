// The live sets as text, JSON and a graph.

#include "Findings.h"

using namespace mirfix::test;
using Catch::Contains;

namespace {

Run live(const Words &Flags, const std::string &Text = Broken) {
  return runMirfix(joined({"live", "-"}, Flags), Text);
}

} // namespace

TEST_CASE("live shows the computed sets beside the declared ones") {
  Run Result = live({});
  CHECK(Result.Status == 0);
  CHECK(Result.Out == R"(function f (line 3)
  bb.0 -> bb.1, bb.2
    declared: $r0, $r1, $p0
    live-in:  $d0, $p0, $r3
      + not declared: $r3
    live-out: $d1, $r0
    ! early-kill of $r1 at line 9
    ! missing-def of $r3 at line 11
  bb.1 -> bb.2
    declared: $r0, $r2
    live-in:  $r0, $r2
    live-out: $d1, $r0
  bb.2
    declared: $r0, $r3
    live-in:  $d1, $r0
      + not declared: $r2
    live-out: -
    ! missing-live-in of $r2 at line 19
)");
}

TEST_CASE("live gives scripts the sets and the differences") {
  llvm::json::Value Json =
      live({"--format=json"}, replaced(Broken, "$r0, $r2\n", "$r0, $d1\n"))
          .json();
  CHECK(field(Json, "functions.0.blocks.0.successors.*") == "1 2");
  CHECK(field(Json, "functions.0.blocks.0.live_in.*") == "$d0 $p0 $r3");
  CHECK(field(Json, "functions.0.blocks.0.live_out.*") == "$d1 $r0");
  CHECK(field(Json, "functions.0.blocks.*.missing") == R"(["$r3"] [] ["$r2"])");
  CHECK(field(Json, "functions.0.blocks.*.unneeded") == R"([] ["$r3"] [])");
}

TEST_CASE("live --instructions shows the set after each instruction") {
  CHECK_THAT(live({"--instructions"}).Out,
             Contains("20 | $r0 = A2_add killed $r0, killed $r2\n"
                      "           |   live: $r0, $r3\n"));
  CHECK(field(live({"--instructions", "--format=json"}).json(),
              "functions.0.blocks.2.instructions.*.live_after") ==
        R"(["$r0","$r3"] ["$r0"] [])");
}

TEST_CASE("live --register follows one register") {
  std::string Text = mirFile(R"(
bb.0:
  %5:intregs = A2_tfrsi 5
  $d0 = A2_combineii 1, 2
  $r16 = A2_add killed $r1, %5
  J2_call &g, hexagoncsr, implicit-def dead $pc, implicit-def dead $r31
  PS_jmpret $r31, implicit-def dead $pc
)");
  auto [Register, Events] = GENERATE(table<std::string, std::string>({
      {"r1", "def read kill clobber"},
      {"$r1", "def read kill clobber"},
      {"r16", "def"},
      {"%5", "def read"},
  }));
  CHECK(
      field(live({"--mtriple=hexagon", "--format=json", "--register", Register},
                 Text)
                .json(),
            "functions.0.blocks.0.instructions.*.events.*") == Events);
  CHECK_THAT(live({"--register=r1"}).Out,
             Contains("read, kill; live: $r1") && !Contains("$p0"));
}

TEST_CASE("live picks a function and refuses what is not there") {
  std::string Two = Broken + named(Fixed, "g");
  CHECK(field(live({"--format=json"}, Two).json(), "functions.*.name") ==
        "f g");
  CHECK(field(live({"--format=json", "--function=g"}, Two).json(),
              "functions.*.name") == "g");
  checkRefusal(live({"--function=g"}), "there is no function 'g'");
  checkRefusal(live({"--register=zork"}), "there is no register 'zork'");
  checkRefusal(live({}, replaced(Broken, "A2_addi", "A2_x")), "'A2_x'");
}

TEST_CASE("Graphviz renders the graph with the faulty path in red") {
  std::string Text = replaced(Broken, "$r1, 1", R"($r1, 1 /* "\l<b> */)");
  Run Graph = live({"--format=dot", "--instructions"},
                   named(Text, R"("a\"]; <b>\n\\")") + named(Fixed, "g"));
  CHECK_THAT(Graph.Out, Contains("f0_0 -> f0_2 [color=red") &&
                            Contains("f0_0 -> f0_1;") &&
                            Contains("f1_0 -> f1_2;"));
  Run Picture = run({"dot", "-Tsvg"}, Graph.Out);
  CHECK(Picture.Status == 0);
  CHECK(llvm::StringRef(Picture.Out).count("class=\"node\"") == 6);
  CHECK_THAT(Picture.Out,
             Contains("a&quot;]; &lt;b&gt;") && Contains("not declared: $r2"));
}
