// What callers and callees promise each other: extended results, 'returned'
// arguments and callee-saved registers.

#include "Lowerings.h"

#include <catch2/catch.hpp>

using namespace mirfix::test;
using namespace mirfix::test::mir;

namespace {

constexpr const char *ARM = "armv7-none-eabihf";

/// A Blackfin function that runs \p Code and returns an i16 in $r0.
Input returning(const std::string &Attribute, const std::string &Code) {
  return {"bfin", mirFile("bb.0:\n  liveins: $r1, $r4, $cc\n" + Code +
                              "\n  RTS implicit $rets, implicit $r0",
                          fmt::format("declare void @g()\n"
                                      "define {} i16 @f() {{ unreachable }}",
                                      Attribute))};
}

/// An ARM function that reads \p Read after a call of @g.
Input calling(const std::string &Parameter, const std::string &Mask,
              const std::string &Read = "$r0") {
  return {ARM, mirFile(fmt::format(R"(bb.0:
  liveins: $r0, $r1
  BL @g, {}, implicit-def dead $lr, implicit $sp, implicit $r0
  BX_RET 14, $noreg, implicit {})",
                                   Mask, Read),
                       fmt::format("declare ptr @g({})\n"
                                   "define ptr @f() {{ unreachable }}",
                                   Parameter))};
}

void checkRefused(const Input &File, const std::string &Finding,
                  const Words &Flags = {}) {
  INFO(File.Text);
  CHECK(File.findings(Flags) == Words{Finding});
  Run Refused = File.repair(Flags);
  CHECK(Refused.Status == 1);
  CHECK(Refused.Out == File.Text);
}

void checkClean(const Input &File) {
  INFO(File.Text);
  CHECK_THAT(File.findings({"--pedantic"}), Catch::Equals(Words{}));
}

const char *const HighHalfOnOnePath = R"(  $r0l = ONES $r1
  JUMPcc $cc, %bb.2
bb.1:
  liveins: $r0l
  $r0h = LOAD16i 0
bb.2:
  liveins: $r0)";

} // namespace

TEST_CASE("an undefined extension is never filled") {
  std::string Attribute = GENERATE("signext", "zeroext");
  std::string Code = GENERATE(
      as<std::string>(), "  $r0l = ONES $r1",
      "  $r0 = IMPLICIT_DEF\n  $r0l = ONES $r1",
      "  $r0l = ONES $r1\n  $r0 = KILL killed $r0l",
      "  $r0l = COPY $r1l, implicit-def $r0",
      "  $r0h = IMPLICIT_DEF\n  $r0l = ONES $r1\nbb.1:\n  liveins: $r0",
      "  $r0h = LOAD16i 0\n  CALLa @g, csr_bfin\n  $r0l = ONES $r4",
      HighHalfOnOnePath);
  Input File = returning(Attribute, Code);
  checkRefused(File, "undefined-extension $r0h", {"--assume-undef"});
  Run Refused = File.repair();
  CHECK(Refused.Out == File.Text);
  CHECK_THAT(Refused.Err, Catch::Contains("'" + Attribute + "' result"));
}

TEST_CASE("a result that is not extended may get a placeholder") {
  Input File = returning("", HighHalfOnOnePath);
  CHECK(File.findings() == Words{"partial-def $r0h"});
  CHECK(File.repair().Out ==
        replaced(File.Text, "JUMPcc", "$r0h = IMPLICIT_DEF\n    JUMPcc"));
}

TEST_CASE("a real extension raises no alarm") {
  checkClean(returning("zeroext", "  $r0 = LOADimm7 0\n  $r0l = ONES $r1"));
  checkClean(returning("zeroext", "  $r0 = LOADimm7 0\n  $r0l = COPY $r1l, "
                                  "implicit killed $r0, implicit-def $r0"));
  checkClean(returning("signext", "  $r0 = COPY $r1"));
  checkClean(returning("signext", "  CALLa @g, csr_bfin, implicit-def $r0"));
}

TEST_CASE("a wrong kill of an extension is only a wrong flag") {
  Input File = returning("zeroext", "  $r0 = LOADimm7 0\n"
                                    "  $r2l = COPY killed $r0h");
  CHECK(File.findings() == Words{"early-kill $r0h"});
  CHECK(File.repair().Out == replaced(File.Text, "killed ", ""));
}

TEST_CASE("lowering an anyext does not hide an undefined extension") {
  Run Repaired =
      returning("zeroext",
                "  $r0 = INSERT_SUBREG undef $r0, $r1l, %subreg.lo16")
          .repair();
  CHECK(Repaired.Status == 1);
  CHECK_THAT(Repaired.Err, Catch::Contains("[undefined-extension]"));
  CHECK_THAT(Repaired.Out, !Catch::Contains("IMPLICIT_DEF"));
}

TEST_CASE("a returned argument survives only the this-return mask") {
  checkClean(calling("ptr returned", "csr_aapcs_thisreturn"));
  checkClean(calling("ptr returned", "csr_aapcs, implicit-def $r0"));
  checkRefused(calling("ptr returned", "csr_aapcs"), "clobbered-value $r0");
  checkRefused(calling("ptr returned", "csr_aapcs_thisreturn", "$r1"),
               "clobbered-value $r1");
}

TEST_CASE("the attribute 'returned' is named only where it explains the loss") {
  auto Note = Catch::Contains("'returned'");
  CHECK_THAT(calling("ptr returned", "csr_aapcs").repair().Err, Note);
  CHECK_THAT(calling("ptr", "csr_aapcs").repair().Err, !Note);
  CHECK_THAT(calling("ptr returned", "csr_aapcs", "$r1").repair().Err, !Note);
}

TEST_CASE("this-return is pedantic and has no repair") {
  Input File = calling("ptr", "csr_aapcs_thisreturn");
  CHECK_THAT(File.findings(), Catch::Equals(Words{}));
  checkRefused(File, "this-return $r0", {"--pedantic", "--strict"});
}

TEST_CASE("AArch64 has a this-return mask too") {
  Input File{"aarch64", mirFile(R"(bb.0:
  liveins: $x0
  BL @g, csr_aarch64_aapcs_thisreturn, implicit-def dead $lr, implicit $sp, implicit $x0
  RET undef $lr, implicit $x0)",
                                "declare ptr @g(ptr returned)\n"
                                "define ptr @f() { unreachable }")};
  checkClean(File);
  checkRefused({File.Triple, replaced(File.Text, "_thisreturn", "")},
               "clobbered-value $x0");
  File.Text = replaced(File.Text, " returned", "");
  CHECK(File.findings({"--pedantic"}) == Words{"this-return $x0"});
}

TEST_CASE(
    "The option --assume-undef fills a result but no callee-saved register") {
  Input Result = calling("ptr", "csr_aapcs");
  CHECK(Result.repair({"--assume-undef"}).Out ==
        replaced(Result.Text, "BX_RET", "$r0 = IMPLICIT_DEF\n    BX_RET"));

  Input Restored{ARM, mirFile(R"(bb.0:
  liveins: $r0, $r4
  STRi12 killed $r4, $sp, 0, 14, $noreg
  $r4 = MOVi 1, 14, $noreg, $noreg
  STRi12 killed $r4, killed $r0, 0, 14, $noreg
  $r4 = LDRi12 $sp, 0, 14, $noreg
  BX_RET 14, $noreg)",
                              "", R"(frameInfo:
  isCalleeSavedInfoValid: true
stack:
  - { id: 0, type: spill-slot, size: 4, callee-saved-register: '$r4' }
)")};
  checkClean(Restored);
  checkRefused({ARM, replaced(Restored.Text, "$r4 = LDRi12", "$r1 = LDRi12")},
               "clobbered-value $r4", {"--assume-undef"});
}

TEST_CASE("two packed fields are tracked half by half") {
  std::string Code = GENERATE(
      as<std::string>(), "  $r0h = LOAD16i 1\n  $r0l = ONES $r1",
      "  $r0 = IMPLICIT_DEF\n  $r0l = ONES $r1\n  $r0h = LOAD16i 1",
      "  $r0l = COPY $r1h, implicit-def $r0\n"
      "  $r0h = COPY $r1l, implicit killed $r0, implicit-def $r0",
      "  $r0h = LOAD16i 1\nbb.1:\n  liveins: $r0h, $r1\n  $r0l = ONES $r1");
  checkClean(returning("", Code));
  checkClean(returning("zeroext", Code));
}
