// Real compiles, in process. The loader leans on behaviour that LLVM does not
// promise, so each function in memory is compared with its reloaded dump.

#include "Referee.h"
#include "Shell.h"

#include "blame/Pipeline.h"
#include "effects/Effects.h"
#include "mir/InputFile.h"
#include "support/Format.h"
#include "blame/PipelineCheck.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

#include <catch2/catch.hpp>
#include <iostream>

using namespace mirfix;
using namespace mirfix::test;

namespace {

const std::vector<Words> &configurations() {
  static const std::vector<Words> All{
      {"hexagon-unknown-linux-musl", "-O2"},
      {"armv7a-linux-gnueabihf", "-O2", "-mfpu=neon"},
      {"thumbv6m-none-eabi", "-Oz"},
      {"thumbv7em-none-eabihf", "-Os", "-g"},
      {"thumbv8.1m.main-none-eabihf", "-O2", "-mcpu=cortex-m55"},
      {"aarch64-linux-gnu", "-O2"},
      {"riscv64-linux-gnu", "-O2"},
      {"x86_64-linux-gnu", "-O2"}};
  return All;
}

void compileProgram(Words Command,
                    llvm::function_ref<void(const PassEvent &)> Observe) {
  Command.insert(Command.begin(),
                 {"clang-22", "-w", "-fexceptions", "-S", "-emit-llvm", "-o",
                  "-", projectPath("tests/unit/programs.c"), "-target"});
  Run Clang = run(Command);
  REQUIRE(Clang.Status == 0);
  REQUIRE(
      toString(
          runPipeline(Clang.Out, "programs.ll", {}, '2', Observe).takeError())
          .empty());
}

std::string describeOperand(const MachineOperand &MO, const Units &Regs) {
  if (MO.isRegMask())
    return formatted("mask{}",
                     llvm::range_size(Regs.clobberedBy(MO.getRegMask())));
  if (!MO.isReg())
    return "-";
  return formatted("{}.{}/{:d}{:d}{:d}{:d}{:d}{:d}", Regs.name(MO.getReg()),
                   MO.getSubReg(), MO.isDef(), MO.isImplicit(), MO.isKill(),
                   MO.isDead(), MO.isUndef(), MO.isInternalRead());
}

/// What both a dump and a log must bring back.
Words describeCode(const Effects &Fx) {
  Words Lines;
  for (BlockIndex Index : Fx.blocks()) {
    const BlockFacts &Block = Fx.block(Index);
    std::string &Head = Lines.emplace_back(formatted(
        "bb.{} pad={} ->", Block.Number, Fx.basicBlock(Index).isEHPad()));
    for (BlockIndex Succ : Block.Succs)
      Head += formatted(" {}", Fx.block(Succ).Number);
    for (const auto &LiveIn : Fx.basicBlock(Index).liveins_dbg())
      Head += formatted(" {}:{}", LiveIn.PhysReg.id(),
                        LiveIn.LaneMask.getAsInteger());
    for (InstrIndex Instr : Block.Instrs) {
      const MachineInstr &MI = Fx.instr(Instr);
      std::string &Line = Lines.emplace_back(formatted(
          "step {} opcode {}", Fx.headOf(Instr).number(), MI.getOpcode()));
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg())
          Line += " " + describeOperand(MO, Fx.units());
    }
  }
  return Lines;
}

/// All that the analyses see, which takes reserved and saved registers too.
Words describeMeaning(const Effects &Fx) {
  Words Lines{formatted("sub-registers {}", Fx.units().tracksSubRegisters())};
  for (const Event &E : Fx.events()) {
    std::string Unit =
        E.Does == Event::Clobber
            ? describeOperand(Fx.instr(E).getOperand(E.Operand), Fx.units())
        : Fx.units().isVirtual(E.Unit) ? Fx.units().name(E.Reg)
                                       : std::to_string(E.Unit.number());
    Lines.push_back(formatted("{} {} {} {} {}", E.Instr.number(), E.verb(),
                              Unit, int(E.Role), int(E.From)));
  }
  for (UnitIndex Unit(0); !Fx.isVirtual(Unit); ++Unit)
    if (Fx.isPristine(Unit) || Fx.isSupplied(EntryBlock, Unit))
      Lines.push_back(formatted("from the caller {} {}", Unit.number(),
                                Fx.isPristine(Unit)));
  llvm::sort(Lines);
  return Lines;
}

void compareWithReloaded(const Effects &InMemory, const std::string &Text,
                         const std::string &Triple) {
  FileReport Report;
  TargetSpec Flags;
  Flags.Triple = Triple;
  auto File =
      InputFile::open(Source("dump", Text), "dump", Flags, Report.Problems);
  auto Loaded = File ? File->load(File->Docs.Functions.at(0), Report, true)
                     : std::nullopt;
  INFO((Report.Problems.empty() ? ""
                                : Report.Problems[0].Message + ": " +
                                      Report.Problems[0].Where.SourceLine));
  REQUIRE(Loaded.has_value());
  Effects Reloaded(*Loaded->MF, Loaded->Origin);
  REQUIRE(describeCode(Reloaded) == describeCode(InMemory));
  if (!File->Docs.IsLog)
    REQUIRE(describeMeaning(Reloaded) == describeMeaning(InMemory));
}

} // namespace

TEST_CASE("a reloaded dump or log is the function that was in memory") {
  size_t States = 0;
  for (const Words &Configuration : configurations()) {
    Words Last;
    compileProgram(Configuration, [&](const PassEvent &Point) {
      Provenance None;
      Effects InMemory(Point.MF, None);
      // A dump from before selection ends has no final set of reserved
      // registers.
      if (Words Now = describeCode(InMemory);
          !Point.MF.getRegInfo().reservedRegsFrozen() ||
          std::exchange(Last, Now) == Now)
        return;
      INFO(Configuration[0] << " " << Point.MF.getName().str() << " "
                            << Point.Pass.Name);
      ++States;
      compareWithReloaded(InMemory, dumpFunction(Point), "");
      std::string Log;
      llvm::raw_string_ostream Stream(Log);
      Point.MF.print(Stream);
      compareWithReloaded(InMemory, Log, Configuration[0]);
    });
  }
  std::cout << States << " states of functions reloaded\n";
  CHECK(States > 500);
}

TEST_CASE("on compiler output the scavenger never offers a needed register") {
  size_t Positions = 0, States = 0;
  for (const Words &Configuration : configurations()) {
    compileProgram(Configuration, [&](const PassEvent &Point) {
      StringRef Pass = Point.Pass.Name;
      if (Pass != "prologepilog" && Pass != "postrapseudos" &&
          Pass != "block-placement")
        return;
      INFO(Configuration[0] << " " << Pass.str());
      CHECK(checkFunction(Point.MF).empty());
      ScavengerVerdict Verdict =
          askScavenger(const_cast<MachineFunction &>(Point.MF));
      CAPTURE(Verdict.Offered, Verdict.Unexplained);
      CHECK(Verdict.Offered.empty());
      CHECK(Verdict.Unexplained.empty());
      Positions += Verdict.Positions;
      ++States;
    });
  }
  std::cout << States << " states of functions, " << Positions
            << " scavenger positions\n";
  CHECK(Positions > 2000);
}
