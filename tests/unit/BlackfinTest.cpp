// The Blackfin target, seen only through LLVM's interfaces.

#include "mirfix/targets/Blackfin.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegisterScavenging.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

#include <catch2/catch.hpp>

#include <set>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace {

using Names = std::set<std::string>;

/// One parsed function. LLVM's parser aborts on one that does not verify.
class BlackfinFunction {
public:
  explicit BlackfinFunction(StringRef Body = "bb.0:",
                            StringRef Attributes = "") {
    mirfix::registerBlackfinTarget();
    Triple TT("bfin");
    std::string Error;
    const Target *T = TargetRegistry::lookupTarget("bfin", TT, Error);
    REQUIRE(T);
    TM.reset(T->createTargetMachine(TT, "", "", {}, std::nullopt));
    MMI = std::make_unique<MachineModuleInfo>(TM.get());

    std::string Text = "--- |\n  define void @f() " + Attributes.str() +
                       " { ret void }\n...\n---\nname: f\n"
                       "tracksRegLiveness: true\nbody: |\n";
    for (StringRef Line : split(Body, '\n'))
      Text += "  " + Line.trim().str() + "\n";
    auto Parser = createMIRParser(MemoryBuffer::getMemBuffer(Text), Context);
    M = Parser->parseIRModule();
    REQUIRE(M);
    M->setDataLayout(TM->createDataLayout());
    REQUIRE_FALSE(Parser->parseMachineFunctions(*M, *MMI));
    MF = MMI->getMachineFunction(*M->getFunction("f"));
    TRI = MF->getSubtarget().getRegisterInfo();
    TII = MF->getSubtarget().getInstrInfo();
  }

  std::string name(MCRegister Reg) const {
    return StringRef(TRI->getName(Reg)).lower();
  }

  template <typename Predicate> Names registersWhere(Predicate Holds) const {
    Names Result;
    for (unsigned Reg = 1; Reg != TRI->getNumRegs(); ++Reg)
      if (Holds(Reg))
        Result.insert(name(Reg));
    return Result;
  }

  MCRegister reg(StringRef Name) const {
    for (unsigned Reg = 1; Reg != TRI->getNumRegs(); ++Reg)
      if (name(Reg) == Name)
        return Reg;
    FAIL("no register " << Name.str());
    return {};
  }

  /// The parts of a register, each as "index:name@offset+width".
  Names parts(StringRef Name) const {
    Names Result;
    for (MCSubRegIndexIterator It(reg(Name), TRI); It.isValid(); ++It) {
      unsigned Index = It.getSubRegIndex();
      Result.insert((Twine(TRI->getSubRegIndexName(Index)) + ":" +
                     name(It.getSubReg()) + "@" +
                     Twine(TRI->getSubRegIdxOffset(Index)) + "+" +
                     Twine(TRI->getSubRegIdxSize(Index)))
                        .str());
    }
    return Result;
  }

  long countUnits(StringRef Name) const {
    return range_size(TRI->regunits(reg(Name)));
  }

  Names reserved() const {
    BitVector Reserved = TRI->getReservedRegs(*MF);
    return registersWhere([&](unsigned Reg) { return Reserved.test(Reg); });
  }

  /// The instructions of the first block, separated by semicolons.
  std::string entryText() const {
    SmallVector<std::string> Lines;
    for (const MachineInstr &MI : MF->front()) {
      raw_string_ostream OS(Lines.emplace_back());
      MI.print(OS, /*IsStandalone=*/false, /*SkipOpers=*/false,
               /*SkipDebugLoc=*/true, /*AddNewLine=*/false, TII);
    }
    return join(Lines, "; ");
  }

  bool verifies() const {
    return MF->verify(nullptr, nullptr, &errs(), /*AbortOnError=*/false);
  }

  MachineFunction *MF = nullptr;
  const TargetRegisterInfo *TRI = nullptr;
  const TargetInstrInfo *TII = nullptr;

private:
  LLVMContext Context;
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<Module> M;
  std::unique_ptr<MachineModuleInfo> MMI;
};

/// What analyzeBranch says about the first block.
struct Branches {
  explicit Branches(const BlackfinFunction &F)
      : Understood(!F.TII->analyzeBranch(F.MF->front(), Taken, Other, Cond)) {}

  MachineBasicBlock *Taken = nullptr;
  MachineBasicBlock *Other = nullptr;
  SmallVector<MachineOperand> Cond;
  bool Understood;
};

} // namespace

static Names withHalves(const Names &Wholes) {
  Names Result;
  for (const std::string &Whole : Wholes)
    Result.insert({Whole, Whole + "l", Whole + "h"});
  return Result;
}

/// The verified text of a copy that kills its source.
static std::string emitCopy(const std::string &Dst, const std::string &Src,
                            bool Renamable = false) {
  BlackfinFunction F("bb.0:\nliveins: $" + Src);
  MachineBasicBlock &MBB = F.MF->front();
  F.TII->copyPhysReg(MBB, MBB.end(), {}, F.reg(Dst), F.reg(Src),
                     /*KillSrc=*/true, Renamable, Renamable);
  CHECK(F.verifies());
  return F.entryText();
}

/// A first block that ends in \p Terminators, and two blocks to go to.
static std::string branchingBody(const std::string &Terminators) {
  return "bb.0:\nliveins: $cc, $p0\n" + Terminators +
         "\nbb.1:\nRTS implicit $rets\nbb.2:\nRTS implicit $rets";
}

TEST_CASE("Blackfin is registered once and found by name only", "[blackfin]") {
  mirfix::registerBlackfinTarget();
  mirfix::registerBlackfinTarget();
  CHECK(count_if(TargetRegistry::targets(), [](const Target &T) {
          return StringRef(T.getName()) == "bfin";
        }) == 1);
  std::string Error;
  CHECK(TargetRegistry::lookupTarget(Triple("hexagn"), Error) == nullptr);
}

TEST_CASE("Blackfin registers are covered by their halves", "[blackfin]") {
  BlackfinFunction F;
  for (StringRef Name : split("r0 r1 r2 r3 r4 r5 r6 r7 p0 p1 p2 p3 p4 p5 sp fp "
                              "i0 i1 i2 i3 m0 m1 m2 m3 b0 b1 b2 b3 l0 l1 l2 l3",
                              ' ')) {
    std::string Whole = Name.str();
    CHECK(F.parts(Whole) ==
          Names{"lo16:" + Whole + "l@0+16", "hi16:" + Whole + "h@16+16"});
    CHECK(F.countUnits(Whole) == 2);
  }
  CHECK_FALSE(F.MF->getRegInfo().subRegLivenessEnabled());
}

TEST_CASE("Blackfin accumulators have nested parts", "[blackfin]") {
  BlackfinFunction F;
  CHECK(F.parts("a0") == Names{"hi8:a0x@32+8", "lo32:a0w@0+32",
                               "hi16:a0h@16+16", "lo16:a0l@0+16"});
  CHECK(F.parts("a1w") == Names{"hi16:a1h@16+16", "lo16:a1l@0+16"});
  CHECK(F.countUnits("a1") == 3);
  CHECK(F.TRI->getRegSizeInBits(F.reg("a0"), F.MF->getRegInfo()) == 40);
}

TEST_CASE("Blackfin reserves every flag but cc", "[blackfin]") {
  Names Expected = withHalves({"sp", "l0", "l1", "l2", "l3"});
  Expected.insert({"rets", "astat", "az", "an", "aq", "ac0", "ac1", "av0",
                   "av0s", "av1", "av1s", "v", "vs"});
  BlackfinFunction F;
  CHECK(F.reserved() == Expected);
  CHECK(F.parts("astat").count("bit_cc:cc@5+1") == 1);

  Expected.merge(withHalves({"fp"}));
  BlackfinFunction WithFrame("bb.0:", R"("frame-pointer"="all")");
  CHECK(WithFrame.reserved() == Expected);
}

TEST_CASE("Blackfin's call mask keeps the callee-saved set", "[blackfin]") {
  BlackfinFunction F;
  Names Saved;
  for (const MCPhysReg *Reg = F.TRI->getCalleeSavedRegs(F.MF); *Reg; ++Reg)
    Saved.insert(F.name(*Reg));
  CHECK(Saved == Names{"r4", "r5", "r6", "r7", "p3", "p4", "p5", "fp"});

  const uint32_t *Mask = F.TRI->getCallPreservedMask(*F.MF, CallingConv::C);
  CHECK(F.registersWhere([&](unsigned Reg) {
    return !MachineOperand::clobbersPhysReg(Mask, Reg);
  }) == withHalves(Saved));
  REQUIRE(F.TRI->getRegMasks().size() == 1);
  CHECK(F.TRI->getRegMasks()[0] == Mask);
  CHECK(StringRef(F.TRI->getRegMaskNames()[0]).lower() == "csr_bfin");
}

TEST_CASE("LLVM follows Blackfin halves through a call", "[blackfin]") {
  BlackfinFunction F(R"(bb.0:
    liveins: $r2, $r4h, $fp
    LINK 12, implicit-def $sp, implicit-def $fp, implicit $sp, implicit $fp, implicit $rets
    $r4l = ONES killed $r2
    CALLa @f, csr_bfin, implicit-def $rets, implicit $sp, implicit-def $cc, implicit-def $r0
    $r0 = MOVEcc $r0, killed $r4, killed $cc
    UNLINK implicit-def $sp, implicit-def $fp, implicit-def $rets, implicit $fp
    RTS implicit $rets, implicit $r0)");
  MachineBasicBlock &MBB = F.MF->front();
  LivePhysRegs Live(*F.TRI);
  for (const MachineInstr &MI : reverse(MBB)) {
    Live.stepBackward(MI);
    CHECK_FALSE(F.TII->isPredicated(MI));
  }
  CHECK(Live.contains(F.reg("r4h")));
  CHECK_FALSE(Live.contains(F.reg("r4l")));

  RegScavenger Scavenger;
  Scavenger.enterBasicBlockEnd(MBB);
  Scavenger.backward(MBB.begin());
  CHECK(Scavenger.isRegUsed(F.reg("r4")));
  CHECK_FALSE(Scavenger.isRegUsed(F.reg("r4l")));
}

TEST_CASE("Blackfin copies data halves with a shift", "[blackfin]") {
  std::string Dst = GENERATE("r1l", "r1h");
  std::string Src = GENERATE("r0l", "r7h", "r1l", "r1h");
  CHECK(emitCopy(Dst, Src) ==
        "$" + Dst + " = SLL16i killed $" + Src +
            ", 0, implicit-def $az, implicit-def $an, implicit-def $v, "
            "implicit-def $vs");
}

TEST_CASE("Blackfin copies words between all groups", "[blackfin]") {
  std::string Dst = GENERATE("r0", "p0", "i0", "m0", "b0", "l0", "a0w", "lc0");
  std::string Src = GENERATE("r1", "sp", "i1", "a1w", "rets", "astat");
  CHECK(emitCopy(Dst, Src) == "$" + Dst + " = MOVE killed $" + Src);
}

TEST_CASE("Blackfin copies accumulators and cc", "[blackfin]") {
  CHECK(emitCopy("a0", "a1") == "$a0 = MOVEaa killed $a1");
  CHECK(emitCopy("a0", "r1") == "$a0 = MOVEad killed $r1");
  CHECK(emitCopy("r0", "a1") == "$r0 = MOVE $a1w, implicit killed $a1");
  CHECK(emitCopy("a0l", "r1l") == "$a0l = MOVEal killed $r1l");
  CHECK(emitCopy("a0h", "r1h") == "$a0h = MOVEah killed $r1h");
  CHECK(emitCopy("a0x", "r1l") == "$a0x = MOVEax killed $r1l");
  CHECK(emitCopy("r1l", "a0x") == "$r1l = MOVExd killed $a0x");
  CHECK(emitCopy("a1x", "a0x") == "$a1x = MOVExx killed $a0x");
  CHECK(emitCopy("r0", "cc") == "$r0 = MOVECC_zext killed $cc");
  CHECK(emitCopy("cc", "r0") == "$cc = MOVECC_nz killed $r0");
  CHECK(emitCopy("cc", "az") == "$cc = MOVECC_get killed $az");
  CHECK(emitCopy("aq", "cc") == "$aq = MOVECC_put killed $cc");
  CHECK(emitCopy("cc", "cc") == "$cc = KILL killed $cc");
}

TEST_CASE("Blackfin copies keep renamable", "[blackfin]") {
  CHECK(emitCopy("r0", "p1", /*Renamable=*/true) ==
        "renamable $r0 = MOVE killed renamable $p1");
}

TEST_CASE("Blackfin refuses a copy that it cannot make", "[blackfin]") {
  auto [Dst, Src] = GENERATE(table<std::string, std::string>(
      {{"p0l", "p1l"}, {"r0l", "i0h"}, {"r0l", "a0l"}, {"r0", "r1l"}}));
  std::string Expected =
      "Blackfin has no instruction that copies $" + Src + " to $" + Dst;
  BlackfinFunction F;
  MCRegister To = F.reg(Dst), From = F.reg(Src);

  // A fatal error ends the process, so a child makes it.
  pid_t Child = fork();
  REQUIRE(Child >= 0);
  if (Child == 0) {
    remove_fatal_error_handler();
    install_fatal_error_handler(
        [](void *Wanted, const char *Message, bool) {
          _exit(*static_cast<std::string *>(Wanted) == Message ? 0 : 1);
        },
        &Expected);
    MachineBasicBlock &MBB = F.MF->front();
    F.TII->copyPhysReg(MBB, MBB.end(), {}, To, From, /*KillSrc=*/false);
    _exit(2);
  }
  int Status = -1;
  REQUIRE(waitpid(Child, &Status, 0) == Child);
  CHECK(Status == 0);
}

TEST_CASE("Blackfin branches can be taken apart and rebuilt", "[blackfin]") {
  auto [Text, Taken, Other, Jumps] =
      GENERATE(table<std::string, int, int, unsigned>(
          {{"JUMPa %bb.2", 2, -1, 1},
           {"JUMPcc $cc, %bb.2", 2, -1, 1},
           {"JUMPncc undef $cc, %bb.2", 2, -1, 1},
           {"JUMPcc $cc, %bb.2\nJUMPa %bb.1", 2, 1, 2}}));
  BlackfinFunction F(branchingBody(Text));
  MachineBasicBlock &MBB = F.MF->front();
  std::string Before = F.entryText();

  Branches Found(F);
  REQUIRE(Found.Understood);
  REQUIRE(Found.Taken);
  CHECK(Found.Taken->getNumber() == Taken);
  CHECK((Found.Other ? Found.Other->getNumber() : -1) == Other);

  CHECK(F.TII->removeBranch(MBB) == Jumps);
  CHECK(MBB.empty());
  CHECK(F.TII->insertBranch(MBB, Found.Taken, Found.Other, Found.Cond, {}) ==
        Jumps);
  CHECK(F.entryText() == Before);
  CHECK(F.verifies());
}

TEST_CASE("A Blackfin block can fall through", "[blackfin]") {
  BlackfinFunction F(branchingBody("NOP"));
  Branches Found(F);
  CHECK(Found.Understood);
  CHECK(Found.Taken == nullptr);
  CHECK(Found.Cond.empty());
  CHECK(F.TII->removeBranch(F.MF->front()) == 0);
}

TEST_CASE("Other Blackfin terminators are not analyzed", "[blackfin]") {
  BlackfinFunction F(branchingBody(
      GENERATE("RTS implicit $rets", "JUMPp $p0",
               "JUMPcc $cc, %bb.2\nRTS implicit $rets",
               "JUMPcc $cc, %bb.2\nJUMPncc $cc, %bb.1",
               "TAILCALLa @f, csr_bfin, implicit $sp, implicit $rets")));
  CHECK_FALSE(Branches(F).Understood);
}

TEST_CASE("A Blackfin condition can be reversed", "[blackfin]") {
  BlackfinFunction F(branchingBody("JUMPcc killed $cc, %bb.1\nJUMPa %bb.2"));
  F.MF->front().updateTerminator(F.MF->getBlockNumbered(1));
  CHECK(F.entryText() == "JUMPncc $cc, %bb.2");
  CHECK(F.verifies());
}
