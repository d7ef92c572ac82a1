// Random functions with random damage, judged by LLVM's verifier and scavenger.
// MIRFIX_RUNS and MIRFIX_SEED make a longer or another run.

#include "Generator.h"
#include "Referee.h"
#include "Shell.h"

#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <catch2/catch.hpp>
#include <iostream>

using namespace mirfix;
using namespace mirfix::test;

namespace {

struct Tally {
  size_t Functions = 0, Faults = 0, Rejected = 0, Reported = 0, Repaired = 0,
         Positions = 0;
};

struct Trial {
  const Machine &Target;
  Registers Kind;
  bool OnlyAnnotations = false;
  CheckOptions Rules = {};
};

std::string withoutFlags(StringRef Line) {
  SmallVector<StringRef> Words;
  for (StringRef Word : llvm::split(Line, ' '))
    if (!llvm::is_contained({"", "killed", "dead", "undef", "internal"}, Word))
      Words.push_back(Word);
  return llvm::join(Words, " ");
}

/// Without an implicit use of its own result, or a PHI input that no edge
/// takes.
std::string essence(StringRef Instr, const llvm::MachineBasicBlock &MBB) {
  SmallVector<StringRef> Items;
  Instr.split(Items, ", ");
  llvm::erase(Items, "implicit " + Instr.split(" = ").first.str());
  auto [Result, Inputs] = Instr.split(" = PHI ");
  if (Inputs.empty())
    return llvm::join(Items, ", ");
  std::string Kept = Result.str();
  Items.clear();
  Inputs.split(Items, ", ");
  for (const llvm::MachineBasicBlock *Pred : MBB.predecessors())
    for (size_t At = 1; At < Items.size(); At += 2)
      if (Items[At] == formatted("%bb.{}", Pred->getNumber()))
        Kept += formatted(" {} {}", Items[At - 1], Items[At]);
  return Kept;
}

/// What is left of a function without its liveness bookkeeping.
std::string computation(StringRef Text, const llvm::MachineFunction &MF) {
  std::string Kept;
  const llvm::MachineBasicBlock *MBB = nullptr;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.starts_with("  bb."))
      MBB = MBB ? MBB->getNextNode() : &MF.front();
    if (!Line.contains("IMPLICIT_DEF") && !Line.contains("    liveins:") &&
        !Line.contains("BUNDLE"))
      Kept += (MBB ? essence(withoutFlags(Line), *MBB) : Line.str()) + "\n";
  }
  return Kept;
}

std::string judgeValid(const Trial &Run, const std::string &Text) {
  StockFunction Stock(Run.Target.Triple, Text);
  if (!Stock.function() || !Stock.livenessComplaints().empty())
    return "the generator made a bad function";
  FileResult Result = repair(Run.Target.Triple, Text);
  if (!Result.Report.Findings.empty() || !Result.Report.Problems.empty())
    return "a valid function has a finding";
  return Result.Output == Text ? "" : "a valid function was changed";
}

std::string judgeRepair(const Trial &Run, const StockFunction &Damaged,
                        const std::string &Text, const FileResult &Result,
                        Tally &Count) {
  StockFunction Repaired(Run.Target.Triple, Result.Output);
  if (!Repaired.function())
    return "LLVM cannot parse the repair";
  if (computation(Result.Output, *Repaired.function()) !=
      computation(Text, *Damaged.function()))
    return "a real instruction changed";
  if (!Run.Rules.AssumeUndef &&
      Repaired.reachingDefs() != Damaged.reachingDefs())
    return "a placeholder overwrites a value";
  if (repair(Run.Target.Triple, Result.Output, Run.Rules).Output !=
      Result.Output)
    return "a second repair changes the result";
  for (const Diagnostic &Each : Result.Report.Findings) {
    if (Each.Result == Outcome::Undone)
      return "a repair does not hold";
    if (Run.OnlyAnnotations && Each.Trust != Grade::Safe)
      return "a stale annotation has no safe repair";
  }
  if (llvm::any_of(Result.Report.Findings, [](const Diagnostic &Each) {
        return Each.Level == Severity::Error &&
               Each.Result != Outcome::Repaired;
      }))
    return "";

  Count.Repaired += Result.Changed;
  if (!Repaired.livenessComplaints().empty())
    return "the verifier rejects the repair";
  // Without --strict, sub-register liveness and bundle headers may stay loose.
  if (Run.Kind != Registers::Physical || !Run.Rules.Strict)
    return "";
  ScavengerVerdict Verdict = askScavenger(*Repaired.function());
  Count.Positions += Verdict.Positions;
  return !Verdict.Offered.empty() ? "the scavenger offers a needed register"
         : !Verdict.Unexplained.empty() ? "the scavenger holds more than mirfix"
                                        : "";
}

/// Returns the property that fails, or nothing.
std::string judgeDamaged(const Trial &Run, const std::string &Text,
                         Tally &Count) {
  StockFunction Damaged(Run.Target.Triple, Text);
  if (!Damaged.function())
    return "LLVM cannot parse the damage";
  FileResult Result = repair(Run.Target.Triple, Text, Run.Rules);
  if (!Result.Report.Problems.empty())
    return "mirfix cannot read the damage";
  bool Rejected = !Damaged.livenessComplaints().empty();
  Count.Rejected += Rejected;
  Count.Reported += countErrors(Result.Report) != 0;
  if (Rejected && !countErrors(Result.Report))
    return "the verifier rejects what mirfix accepts";
  return judgeRepair(Run, Damaged, Text, Result, Count);
}

/// Deletes instructions while the same property still fails.
std::string reduce(const Trial &Run, std::string Text,
                   const std::string &Failure) {
  Tally Ignored;
  for (size_t At = Text.rfind("\n    ");
       !Run.OnlyAnnotations && At > Text.find("body:") &&
       At != std::string::npos;
       At = Text.rfind("\n    ", At - 1)) {
    std::string Smaller =
        Text.substr(0, At) + Text.substr(Text.find('\n', At + 1));
    // LLVM's parser hangs on an empty bundle.
    StringRef Line = StringRef(Text).substr(At + 1).split('\n').first;
    if (Line.find_first_of("{}") == StringRef::npos &&
        !Line.starts_with("      ") && !Line.contains("successors") &&
        judgeDamaged(Run, Smaller, Ignored) == Failure)
      Text = Smaller;
  }
  return Text;
}

/// Catch would wrap the lines of the file.
void fail(const std::string &Failure, unsigned Seed, const Trial &Run,
          const std::string &Text) {
  FAIL_CHECK(Failure << "; MIRFIX_SEED=" << Seed);
  std::cout << formatted("# RUN: mirfix --mtriple={}{}{} %s\n{}",
                         Run.Target.Triple,
                         Run.Rules.Strict ? " --strict --pedantic" : "",
                         Run.Rules.AssumeUndef ? " --assume-undef" : "", Text);
}

void tryOne(const Machine &Target, unsigned Seed, Tally &Count) {
  Dice Random(Seed);
  Trial Run{Target,
            Seed % 4 == 0 ? Registers(1 + Seed / 4 % 2) : Registers::Physical};
  std::string Text = makeFunction(Target, Run.Kind, Random);
  if (std::string Failure = judgeValid(Run, Text); !Failure.empty()) {
    fail(Failure, Seed, Run, Text);
    return;
  }
  ++Count.Functions;
  Run.OnlyAnnotations = Random.chance(25);
  Run.Rules.AssumeUndef = Random.chance(25);
  Run.Rules.Strict = Run.Rules.Pedantic = Random.chance(50);
  for (unsigned Faults = 1 + Random.below(5); Faults; --Faults, ++Count.Faults)
    damage(Text, Target, Run.OnlyAnnotations, Random);
  if (std::string Failure = judgeDamaged(Run, Text, Count); !Failure.empty())
    fail(Failure, Seed, Run, reduce(Run, Text, Failure));
}

void tryMany(const Machine &Target) {
  unsigned First = setting("MIRFIX_SEED", 1),
           Runs = setting("MIRFIX_RUNS", 200);
  Tally Count;
  for (unsigned Seed = First; Seed != First + Runs; ++Seed)
    tryOne(Target, Seed, Count);
  std::cout << formatted("{}: {} functions, {} faults; the verifier rejects "
                         "{}, mirfix reports {} and repairs {} "
                         "in full; {} scavenger positions\n",
                         Target.Name, Count.Functions, Count.Faults,
                         Count.Rejected, Count.Reported, Count.Repaired,
                         Count.Positions);
  CHECK(Count.Functions == Runs);
  // Damage that does nothing would make every property true.
  CHECK(Count.Rejected >= Runs / 4);
  CHECK(Count.Repaired >= Runs / 4);
}

} // namespace

TEST_CASE("a complaint counts as liveness unless it is listed") {
  StockFunction Stock("armv7-none-eabihf", mirFile(R"(bb.0:
  successors: %bb.1, %bb.2
bb.1:
  liveins: $cpsr
  BX_RET 14, $noreg
bb.2:
  $s0 = MOVi 1, 14, $noreg, $noreg
  BX_RET 14, $noreg)"));
  CHECK(Stock.complaints().size() == 3);
  CHECK(Stock.livenessComplaints() ==
        std::set<std::string>{
            "Live in register not found to be live out from predecessor."});
}

TEST_CASE("random Hexagon functions", "[property]") { tryMany(machines()[0]); }
TEST_CASE("random ARM functions", "[property]") { tryMany(machines()[1]); }
TEST_CASE("random Thumb functions", "[property]") { tryMany(machines()[2]); }
TEST_CASE("random Blackfin functions", "[property]") { tryMany(machines()[3]); }
