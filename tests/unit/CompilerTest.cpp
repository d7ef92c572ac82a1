// Real compiles, in process. The loader leans on behaviour that LLVM does not
// promise, so each function in memory is compared with its reloaded dump.

#include "Referee.h"
#include "Shell.h"

#include "blame/Dump.h"
#include "blame/Pipeline.h"
#include "effects/Effects.h"
#include "mir/InputFile.h"
#include "support/Format.h"

#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCSymbol.h"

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
      {"mipsel-linux-gnu", "-O2", "-fPIC"},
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
  AfterEachPass Observer(Observe);
  REQUIRE(
      toString(runPipeline(Clang.Out, "programs.ll", {}, Observer).takeError())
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

template <typename Printer> std::string printed(Printer Print) {
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  Print(Stream);
  return Text;
}

/// What has only a number in memory has that for a name once it is reloaded.
std::string nameOf(const llvm::Value &Named) {
  std::string Text =
      printed([&](auto &OS) { Named.printAsOperand(OS, false); });
  std::erase(Text, '"');
  return Text;
}

std::string describeValue(const MachineOperand &MO, bool IsLog) {
  // A log spells the flags of inline assembly in words.
  if (MO.isImm())
    return IsLog && MO.getParent()->isInlineAsm() ? ""
                                                  : std::to_string(MO.getImm());
  if (MO.isGlobal())
    return formatted("{}+{}", nameOf(*MO.getGlobal()), MO.getOffset());
  if (MO.isBlockAddress())
    return formatted("block {}+{}",
                     nameOf(*MO.getBlockAddress()->getBasicBlock()),
                     MO.getOffset());
  if (MO.isSymbol())
    return formatted("&{}+{}", MO.getSymbolName(), MO.getOffset());
  if (MO.isMCSymbol())
    return "mc " + MO.getMCSymbol()->getName().str();
  if (MO.isCPI())
    return formatted("const {}+{}", MO.getIndex(), MO.getOffset());
  if (MO.isJTI() || MO.isFI())
    return formatted("{} {}", MO.isJTI() ? "table" : "frame", MO.getIndex());
  if (MO.isCImm() || MO.isFPImm())
    return printed([&](auto &OS) { OS << MO; });
  return "";
}

std::string describeAccess(const llvm::MachineMemOperand &Access) {
  std::string Source;
  if (const auto *Pseudo = Access.getPseudoValue())
    Source = printed([&](auto &OS) { OS << Pseudo; });
  else if (const auto *Global =
               llvm::dyn_cast_if_present<llvm::Constant>(Access.getValue()))
    Source = nameOf(*Global);
  return formatted(
      "({} {} {}+{} align {} space {} atomic {} {} {})", int(Access.getFlags()),
      printed([&](auto &OS) { OS << Access.getSize(); }), Source,
      Access.getOffset(), Access.getBaseAlign().value(), Access.getAddrSpace(),
      int(Access.getSuccessOrdering()), int(Access.getFailureOrdering()),
      int(Access.getSyncScopeID()));
}

/// An entry that is no IR, names a block or is from a log comes back as its
/// text.
std::string describeConstant(const llvm::MachineConstantPoolEntry &Entry,
                             bool IsLog) {
  if (Entry.isMachineConstantPoolEntry())
    return printed([&](auto &OS) { OS << "text " << *Entry.Val.MachineCPVal; });
  const llvm::Constant &Value = *Entry.Val.ConstVal;
  if (StringRef Text = Value.getName(); Text.consume_front("constant "))
    return "text " + Text.str();
  return (IsLog || llvm::isa<llvm::BlockAddress>(Value) ? "text " : "") +
         printed([&](auto &OS) { Value.printAsOperand(OS, !IsLog); });
}

/// What only a comparison needs.
Words describeDetails(const Effects &Fx, bool IsLog) {
  const MachineFunction &MF = Fx.function();
  Words Lines;
  for (const auto &Entry : MF.getConstantPool()->getConstants())
    Lines.push_back(formatted("{} align {}", describeConstant(Entry, IsLog),
                              Entry.getAlign().value()));
  if (const llvm::MachineJumpTableInfo *Info = MF.getJumpTableInfo()) {
    for (const llvm::MachineJumpTableEntry &Table : Info->getJumpTables()) {
      std::string &Line = Lines.emplace_back(
          formatted("table {}:", IsLog ? 0 : int(Info->getEntryKind())));
      for (const MachineBasicBlock *Target : Table.MBBs)
        Line += formatted(" {}", Fx.block(Fx.indexOf(*Target)).Number);
    }
  }
  for (const MachineBasicBlock &MBB : MF)
    if (MBB.isIRBlockAddressTaken())
      Lines.push_back("address " + nameOf(*MBB.getAddressTakenIRBlock()));
  for (InstrIndex Instr : Fx.instrs()) {
    const MachineInstr &MI = Fx.instr(Instr);
    // LLVM 22's LRSplit is never printed, nor is the other in a log.
    uint32_t Hidden = 1 << 23 | (IsLog ? MachineInstr::Unpredictable : 0);
    std::string &Line = Lines.emplace_back(
        formatted("{} flags {:x}", opcodeName(MI), MI.getFlags() & ~Hidden));
    for (const llvm::MCSymbol *Label :
         {MI.getPreInstrSymbol(), MI.getPostInstrSymbol()})
      Line += Label ? " " + Label->getName().str() : " -";
    for (const MachineOperand &MO : MI.operands())
      if (std::string Value = describeValue(MO, IsLog); !Value.empty())
        Line += formatted(" {}/{}", Value, MO.getTargetFlags());
    for (const llvm::MachineMemOperand *Access : MI.memoperands())
      Line += " " + describeAccess(*Access);
  }
  return Lines;
}

void compareWithReloaded(const Effects &InMemory, const std::string &Text,
                         const std::string &Triple) {
  FileReport Report;
  TargetSpec Flags;
  Flags.Triple = Triple;
  auto File =
      InputFile::open(Source("dump", Text), "dump", Flags, Report.Problems);
  if (File)
    File->Functions->keepAll();
  auto Loaded = File ? File->load(File->Docs.Functions.at(0), Report, true)
                     : std::nullopt;
  INFO((Report.Problems.empty() ? ""
                                : Report.Problems[0].Message + ": " +
                                      Report.Problems[0].Where.SourceLine));
  REQUIRE(Loaded.has_value());
  Effects Reloaded(*Loaded->MF, Loaded->Origin);
  REQUIRE(describeCode(Reloaded) == describeCode(InMemory));
  Words Details = describeDetails(Reloaded, File->Docs.IsLog);
  Words Wanted = describeDetails(InMemory, File->Docs.IsLog);
  for (auto [Got, Line] : llvm::zip(Details, Wanted))
    REQUIRE(Got == Line);
  REQUIRE(Details.size() == Wanted.size());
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
      // registers, and one that does not track liveness has no live-ins.
      if (Words Now = describeCode(InMemory);
          !Point.MF.getRegInfo().reservedRegsFrozen() ||
          !Point.MF.getRegInfo().tracksLiveness() ||
          std::exchange(Last, Now) == Now)
        return;
      INFO(Configuration[0] << " " << Point.MF.getName().str() << " "
                            << Point.Pass.Name);
      ++States;
      compareWithReloaded(
          InMemory,
          withIR(Point.MF.getFunction(), printCode(Point.MF, Point.MMI)), "");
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
