#include "Referee.h"
#include "Shell.h"

#include "rules/Rule.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/RegisterScavenging.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <catch2/catch.hpp>

using namespace mirfix;
using namespace mirfix::test;

TEST_CASE("each rule's examples are wrong and right as they claim") {
  for (const Rule *Each : allRules()) {
    INFO(Each->Name.str());
    const RuleExample &Example = Each->Example;
    std::string Wrong = mirFile(Example.Wrong.str(), Example.IR.str());
    std::string Right = mirFile(Example.Right.str(), Example.IR.str());
    TestFolder Folder;
    FileOptions Options;
    Options.Target.Triple = Example.Triple;
    Options.Rules.Pedantic = Options.Rules.Strict = true;
    Options.Rules.ListUnknown = Each == &UnknownValue;
    Options.Makes = FileOptions::RepairedText;
    if (Example.RightIsFromBefore)
      Options.Before = Folder.write("before.mir", Right);

    FileResult Result =
        processFile(Source("wrong.mir", Wrong), "wrong.mir", Options);
    REQUIRE(Result.Report.Findings.size() == 1);
    CHECK(Result.Report.Findings[0].Rule == Each->Name.str());
    CHECK(Result.Report.Findings[0].Trust == Each->Repair);
    CHECK(Result.Output == (Each->Repair == Grade::None ? Wrong : Right));

    FileReport Clean =
        processFile(Source("right.mir", Right), "right.mir", Options).Report;
    CHECK(Clean.Checked == 1);
    CHECK(Clean.Findings.empty());
  }
}

TEST_CASE("the library's findings lead back to the instruction") {
  StockFunction Stock("hexagon",
                      mirFile(findRule("early-kill")->Example.Wrong.str()));
  std::vector<Finding> Found = checkFunction(*Stock.function());
  REQUIRE(Found.size() == 1);
  const llvm::MachineInstr *MI =
      instructionAt(*Stock.function(), Found[0].Where);
  CHECK(MI == &Stock.function()->front().front());
  CHECK(MI->getOperand(Found[0].Where.Operand).isKill());
  CHECK(checkFunction(*Stock.function(), {.DisabledRules = {"early-kill"}})
            .empty());
}

TEST_CASE(
    "the scavenger takes a register that holds a value until the repair") {
  std::string Broken = mirFile(R"(bb.0:
  $r0 = MOVi 7, 14, $noreg, $noreg
bb.1:
  $r1 = MOVi 1, 14, $noreg, $noreg
  STRi12 killed $r1, $sp, 0, 14, $noreg
bb.2:
  STRi12 $sp, $sp, 4, 14, $noreg
bb.3:
  liveins: $r0
  BX_RET 14, $noreg, implicit $r0)");
  const std::string Triple = "armv7-none-eabihf";
  auto ScratchRegisterInBlock1 = [&](const std::string &Text) {
    StockFunction Stock(Triple, Text);
    CHECK(Stock.complaints().empty());
    llvm::MachineBasicBlock &MBB = *Stock.function()->getBlockNumbered(1);
    const llvm::TargetRegisterInfo &TRI =
        *Stock.function()->getSubtarget().getRegisterInfo();
    const auto *Class = *llvm::find_if(TRI.regclasses(), [&](const auto *Each) {
      return TRI.getRegClassName(Each) == StringRef("tGPR");
    });
    llvm::RegScavenger Scavenger;
    Scavenger.enterBasicBlockEnd(MBB);
    return std::string(TRI.getName(
        Scavenger.scavengeRegisterBackwards(*Class, MBB.begin(), false, 0)));
  };

  CHECK(ScratchRegisterInBlock1(Broken) == "R0");
  CHECK_FALSE(
      askScavenger(*StockFunction(Triple, Broken).function()).Offered.empty());
  std::string Repaired = repair(Triple, Broken).Output;
  CHECK(ScratchRegisterInBlock1(Repaired) == "R2");
  CHECK(askScavenger(*StockFunction(Triple, Repaired).function())
            .Offered.empty());
}

TEST_CASE("the library follows values across a pass") {
  const RuleExample &Example = ChangedProducer.Example;
  StockFunction Before("hexagon", mirFile(Example.Right.str()));
  StockFunction After("hexagon", mirFile(Example.Wrong.str()));
  CHECK(checkFunction(*After.function()).empty());

  PassChecker Passes;
  CHECK(Passes.passHasRun(*Before.function()).Findings.empty());
  PassResult Result = Passes.passHasRun(*After.function());
  REQUIRE(Result.Findings.size() == 1);
  CHECK(Result.Findings[0].Rule == "changed-producer");
  CHECK(Result.Reads.Changed == 1);
  CHECK(Passes.passHasRun(*After.function()).Findings.empty());
}
