// INSERT_SUBREG and EXTRACT_SUBREG beyond the two halves of one register.

#include "Lowerings.h"

#include <catch2/catch.hpp>

using namespace mirfix::test;
using namespace mirfix::test::mir;

namespace {

constexpr const char *ARM = "armv7-none-eabihf";

/// One block, which reads \p LiveOut after the instruction under test.
struct Block {
  std::string Triple, LiveIns, LiveOut;
  Words Flags = {};
  std::string IR = {};

  Input around(const std::string &Instruction) const {
    std::string Body = "bb.0:\n";
    if (!LiveIns.empty())
      Body += "  liveins: " + LiveIns + "\n";
    for (const std::string &Line : linesOf(Instruction))
      Body += "  " + Line + "\n";
    Body += Triple == "bfin"      ? "  RTS implicit $rets"
            : Triple == "hexagon" ? "  PS_jmpret $r31, implicit-def dead $pc"
            : Triple == "x86_64"  ? "  RET 0"
            : Triple == "aarch64" ? "  RET undef $lr"
                                  : "  BX_RET 14, $noreg";
    for (const std::string &Reg : wordsOf(LiveOut))
      Body += ", implicit " + Reg;
    return {Triple, mirFile(Body, IR)};
  }

  void lowers(const std::string &Pseudo, const std::string &Lowered) const {
    Run Repaired = around(Pseudo).repair(Flags);
    INFO(Repaired.Err);
    CHECK(Repaired.Status == 0);
    Input Expected = around(Lowered);
    CHECK(Repaired.Out == Expected.Text);
    CHECK_THAT(Expected.complaints(), Catch::Equals(""));
  }

  void refuses(const std::string &Pseudo, const std::string &Finding,
               const std::string &Reason) const {
    Input Broken = around(Pseudo);
    CHECK(Broken.findings(Flags) == Words{Finding});
    Run Refused = Broken.repair(Flags);
    CHECK(Refused.Status == 1);
    CHECK(Refused.Out == Broken.Text);
    CHECK_THAT(Refused.Err, Catch::Contains(Reason));
  }
};

/// The instructions that llc reads in \p File, after \p Pass.
Words instructionsAfter(const Input &File, const std::string &Pass) {
  Run Done = runLLC({llcTarget(File.Triple), "-x", "mir",
                     "-verify-machineinstrs", "-run-pass=" + Pass},
                    File.Text);
  INFO(Done.Err);
  REQUIRE(Done.Status == 0);
  return linesOf(llvm::StringRef(Done.Out).split("body:").second);
}

const std::string PackVirtual = R"(bb.0:
  liveins: $d0, $r4
  %0:doubleregs = COPY $d0
  %1:intregs = COPY $r4
  %2:doubleregs = INSERT_SUBREG %0, %1, %subreg.isub_hi
  %3:doubleregs = INSERT_SUBREG undef %4:doubleregs, %1, %subreg.isub_lo
  $d0 = COPY %2
  $d1 = COPY %3
  PS_jmpret $r31, implicit-def dead $pc, implicit $d0, implicit $d1)";

} // namespace

TEST_CASE("EXTRACT_SUBREG is lowered by the state of its operands") {
  Block{"bfin", "$r1", "$r0l $r1"}.lowers(
      "$r0l = EXTRACT_SUBREG $r1, %subreg.hi16", "$r0l = COPY $r1h");
  Block{ARM, "$d0", "$s1"}.lowers(
      "$s1 = EXTRACT_SUBREG killed $d0, %subreg.ssub_1",
      "$s1 = KILL $s1, implicit killed $d0");
  Block{ARM, "$d0", "$s0"}.lowers(
      "$s0 = EXTRACT_SUBREG killed $d0, %subreg.ssub_1",
      "$s0 = COPY $s1, implicit killed $d0");
  Block{"hexagon", "$d2", ""}.lowers(
      "dead $r0 = EXTRACT_SUBREG killed $d2, %subreg.isub_lo",
      "dead $r0 = KILL $r4, implicit killed $d2");
  Block{"hexagon", "", "$r0"}.lowers(
      "$r0 = EXTRACT_SUBREG undef $d2, %subreg.isub_lo", "$r0 = IMPLICIT_DEF");
}

TEST_CASE("parts of a quad are lowered") {
  Block{ARM, "$q0, $d4", "$q0"}.lowers(
      "$q0 = INSERT_SUBREG killed $q0, killed $d4, %subreg.dsub_1",
      "$d1 = COPY killed $d4, implicit killed $q0, implicit-def $q0");
  Block{ARM, "$q1, $s0", "$q1"}.lowers(
      "$q1 = INSERT_SUBREG $q1, $s0, %subreg.ssub_2",
      "$s6 = COPY $s0, implicit $q1, implicit-def $q1");
  Block{ARM, "$q1", "$s0"}.lowers(
      "$s0 = EXTRACT_SUBREG killed $q1, %subreg.ssub_3",
      "$s0 = COPY $s7, implicit killed $q1");
  Block{ARM, "$q8", "$q0_q1"}.lowers(
      "$q0_q1 = INSERT_SUBREG undef $q0_q1, killed $q8, %subreg.qsub_1",
      "$q1 = COPY killed $q8, implicit-def $q0_q1");
}

TEST_CASE("the nested parts of an accumulator are lowered") {
  auto [Index, Part, Source, Move] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"lo32", "$a0w", "$r0", "MOVE"},
           {"hi8", "$a0x", "$a1x", "MOVExx"},
           {"lo16", "$a0l", "$r0l", "MOVEal"},
           {"hi16", "$a0h", "$r0h", "MOVEah"}}));
  std::string Pseudo =
      fmt::format("$a0 = INSERT_SUBREG $a0, {}, %subreg.{}", Source, Index);
  auto Lowered = [To = Part, From = Source](const std::string &Opcode) {
    return fmt::format("{} = {} {}, implicit $a0, implicit-def $a0", To, Opcode,
                       From);
  };
  Block{"bfin", "$a0, $a1, $r0", "$a0"}.lowers(Pseudo, Lowered("COPY"));
  Block{"bfin", "$a0, $a1, $r0", "$a0", {"--expand-copies"}}.lowers(
      Pseudo, Lowered(Move));
}

TEST_CASE("lowering keeps extra implicit operands") {
  Block{ARM, "$q0, $s8", "$q0"}.lowers(
      "$d0 = INSERT_SUBREG $d0, $s8, %subreg.ssub_1, implicit killed $q0, "
      "implicit-def $q0",
      "$s1 = COPY $s8, implicit $d0, implicit-def $d0, implicit killed $q0, "
      "implicit-def $q0");
  // An IMPLICIT_DEF would lose $d1.
  Block{ARM, "$d1", "$q0"}.lowers(
      "$d0 = INSERT_SUBREG undef $d0, undef $s8, %subreg.ssub_1, implicit $d1, "
      "implicit-def $q0",
      "$d0 = KILL implicit $d1, implicit-def $q0");
}

TEST_CASE("lowering keeps renamable on explicit operands") {
  Block{"hexagon", "$d0, $r4", "$d0"}.lowers(
      "renamable $d0 = INSERT_SUBREG killed renamable $d0, killed renamable "
      "$r4, %subreg.isub_hi",
      "renamable $r1 = COPY killed renamable $r4, implicit killed $d0, "
      "implicit-def $d0");
}

TEST_CASE("lowering keeps instruction flags and comments") {
  std::string Pseudo =
      "$d0 = frame-setup INSERT_SUBREG undef $d0, $r4, %subreg.isub_hi ; why";
  Block{"hexagon", "$r4", "$d0"}.lowers(
      Pseudo, "$r1 = frame-setup COPY $r4, implicit-def $d0 ; why");
  Block{"hexagon", "$r4", "$d0", {"--expand-copies"}}.lowers(
      Pseudo, "$r1 = frame-setup A2_tfr $r4, implicit-def $d0 ; why");
}

TEST_CASE("lowering keeps the debug location") {
  std::string IR = R"(define void @f() !dbg !3 { unreachable, !dbg !4 }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: ".")
!3 = distinct !DISubprogram(name: "f", unit: !1)
!4 = !DILocation(line: 7, scope: !3))";
  std::string Location =
      GENERATE(", debug-location !4",
               ", debug-location !DILocation(line: 8, scope: !3)");
  std::string Pseudo =
      "$d0 = INSERT_SUBREG undef $d0, $r4, %subreg.isub_hi" + Location;
  Block{"hexagon", "$r4", "$d0", {}, IR}.lowers(
      Pseudo, "$r1 = COPY $r4, implicit-def $d0" + Location);
  Block{"hexagon", "$r4", "$d0", {"--expand-copies"}, IR}.lowers(
      Pseudo, "$r1 = A2_tfr $r4, implicit-def $d0" + Location);
}

TEST_CASE("a wrong flag on a pseudo is repaired before it picks the row") {
  Block{"hexagon", "$d0, $r4", "$d0"}.lowers(
      "dead $d0 = INSERT_SUBREG undef $d0, $r4, %subreg.isub_hi",
      "$r1 = COPY $r4, implicit-def $d0");
  Block{"bfin", "$r0, $r1l", "$r0 $r1l"}.lowers(
      "$r0 = INSERT_SUBREG $r0, killed $r1l, %subreg.hi16",
      "$r0h = COPY $r1l, implicit $r0, implicit-def $r0");
}

TEST_CASE("pseudos are lowered on x86 and AArch64") {
  std::string HighByte =
      "$eax = INSERT_SUBREG $eax, killed $cl, %subreg.sub_8bit_hi";
  Block{"x86_64", "$eax, $cl", "$eax"}.lowers(
      HighByte, "$ah = COPY killed $cl, implicit $eax, implicit-def $eax");
  Block{"x86_64", "$eax, $cl", "$eax", {"--expand-copies"}}.lowers(
      HighByte,
      "$ah = MOV8rr_NOREX killed $cl, implicit $eax, implicit-def $eax");
  Block{"x86_64", "$rdi", "$ax"}.lowers(
      "$ax = EXTRACT_SUBREG killed $rdi, %subreg.sub_16bit",
      "$ax = COPY $di, implicit killed $rdi");
  Block{"aarch64", "$w0", "$x0"}.lowers(
      "$x0 = INSERT_SUBREG undef $x0, killed $w0, %subreg.sub_32",
      "$x0 = KILL killed $w0");
  Block{"aarch64", "$d1", "$q0"}.lowers(
      "$q0 = INSERT_SUBREG undef $q0, killed $d1, %subreg.dsub",
      "$d0 = COPY killed $d1, implicit-def $q0");
}

TEST_CASE("an impossible index or width is refused") {
  Block{ARM, "$d16, $s4", "$d16"}.refuses(
      "$d16 = INSERT_SUBREG $d16, $s4, %subreg.ssub_0", "malformed-subreg $d16",
      "$d16 has no part ssub_0");
  Block{"bfin", "$r1", "$r0l"}.refuses("$r0l = EXTRACT_SUBREG $r1, %subreg.hi8",
                                       "malformed-subreg $r1",
                                       "$r1 has no part hi8");
  Block{"hexagon", "$d0, $r4", "$d0"}.refuses(
      "$d0 = INSERT_SUBREG $d0, $r4, 999", "malformed-subreg $d0",
      "999 is no sub-register index");
  Block{"bfin", "$r1", "$r0"}.refuses("$r0 = EXTRACT_SUBREG $r1, %subreg.lo16",
                                      "malformed-subreg $r1",
                                      "$r0 has 32 bits, but $r1l has 16");
}

TEST_CASE("a pseudo that cannot be lowered safely is refused") {
  Block{"hexagon", "$d0, $r4", "$d0"}.refuses(
      "BUNDLE implicit-def $d0, implicit $d0, implicit $r4 {\n"
      "$d0 = INSERT_SUBREG $d0, $r4, %subreg.isub_hi\n}",
      "unlowered-subreg $d0", "inside a bundle");
  Block{"hexagon", "$d1, $r4", "$d0"}.refuses(
      "$d0 = INSERT_SUBREG $d1, $r4, %subreg.isub_hi", "unlowered-subreg $d0",
      "not the register that it inserts into");
  Block{"bfin", "$p0, $p1l", "$p0", {"--expand-copies"}}.refuses(
      "$p0 = INSERT_SUBREG $p0, $p1l, %subreg.lo16", "unlowered-subreg $p0",
      "no move from $p1l to $p0l");
}

TEST_CASE("virtual pseudos are left alone by default") {
  Input File{"hexagon", mirFile(PackVirtual)};
  CHECK_THAT(File.findings({"--pedantic"}), Catch::Equals(Words{}));
  CHECK(File.repair({"--expand-copies"}).Out == File.Text);
}

TEST_CASE("The option --lower-virtual agrees with the two-address pass") {
  Input File{"hexagon", mirFile(PackVirtual)};
  Input Lowered{"hexagon", File.repair({"--lower-virtual"}).Out};
  CHECK(instructionsAfter(Lowered, "machineverifier") ==
        instructionsAfter(File, "twoaddressinstruction"));
}

TEST_CASE("The option --lower-virtual leaves the properties true") {
  std::string Keys = GENERATE("", "isSSA: true\n",
                              "noPhis: true\nisSSA:  true\nnoVRegs: false\n");
  CAPTURE(Keys);
  Run Repaired = Input{"hexagon", mirFile(PackVirtual, "", Keys)}.repair(
      {"--lower-virtual"});
  REQUIRE(Repaired.Status == 0);
  CHECK_THAT(Repaired.Out, !Catch::Contains("INSERT_SUBREG"));
  Input Lowered{"hexagon", Repaired.Out};
  // llc rejects a function that claims a property it does not have.
  CHECK_THAT(Lowered.complaints(), Catch::Equals(""));
  CHECK(Lowered.repair({"--lower-virtual"}).Out == Lowered.Text);
}

TEST_CASE("The option --lower-virtual keeps a function with a PHI valid") {
  Run Repaired = Input{"hexagon", mirFile(R"(bb.0:
  liveins: $d0, $r4
  %0:doubleregs = COPY $d0
  %1:intregs = COPY $r4
bb.1:
  %2:doubleregs = PHI %0, %bb.0, %3, %bb.1
  %3:doubleregs = INSERT_SUBREG %2, %1, %subreg.isub_hi
  J2_jump %bb.1, implicit-def dead $pc)",
                                          "", "isSSA: true\n")}
                     .repair({"--lower-virtual"});
  REQUIRE(Repaired.Status == 0);
  CHECK_THAT(Repaired.Out, Catch::Contains("isSSA: false"));
  CHECK_THAT(verifierComplaints({"-mtriple=hexagon"}, Repaired.Out),
             Catch::Equals(""));
}

TEST_CASE("a lowered virtual EXTRACT_SUBREG is still SSA") {
  Block{"bfin", "$r1", "$r0l", {"--lower-virtual"}}.lowers(
      "%0:d = COPY $r1\n%1:d16 = EXTRACT_SUBREG %0, %subreg.hi16\n"
      "$r0l = COPY %1",
      "%0:d = COPY $r1\n%1:d16 = COPY %0.hi16\n$r0l = COPY %1");
}

TEST_CASE("a copy that takes two moves does not kill what the first wrote") {
  Block{ARM,
        "$q0_q1_q2_q3, $q8_q9",
        "$q0_q1_q2_q3",
        {"--expand-copies", "--mattr=+neon"}}
      .lowers("$q0_q1_q2_q3 = INSERT_SUBREG killed $q0_q1_q2_q3, $q8_q9, "
              "%subreg.qqsub_1",
              "$q2 = VORRq $q8, $q8, 14, $noreg\n"
              "$q3 = VORRq $q9, $q9, 14, $noreg, implicit-def $q2_q3, "
              "implicit $q0_q1_q2_q3, implicit-def $q0_q1_q2_q3");
}
