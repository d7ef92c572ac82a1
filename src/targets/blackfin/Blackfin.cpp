// Blackfin is a 32-bit little-endian signal processor from Analog Devices. It
// matters here because its code works on halves of registers all the time.
//
// Arithmetic happens in the data registers r0-r7. Addresses live in the pointer
// registers p0-p5, sp and fp. Four circular buffers have an index, a modifier,
// a base and a length each: i0-i3, m0-m3, b0-b3 and l0-l3. All of these have
// two 16-bit halves, and writing one half leaves the other as it was:
//
//     | r0h | r0l |            | a0x | a0h | a0l |
//     |    r0     |                  |    a0w    |
//                              |       a0        |
//
// The accumulators a0 and a1 have 40 bits: a word, and 8 more bits above it for
// sums of products to grow into.
//
// Whole registers move freely, but halves do not. A data half is copied with a
// shift by zero, which sets flags. A half of a pointer takes an immediate and
// nothing else.
//
// The flags are bits of astat. Most instructions set a few, but only cc steers
// anything: compares write it, and conditional jumps and moves read it.
//
// A call leaves its return address in rets. Arguments go in r0-r2, the result
// comes back in r0, and r4-r7, p3-p5 and fp survive. A length of zero turns a
// circular buffer off, and the ABI has l0-l3 zero at calls and returns.
//
// This target only describes the machine, which is enough to parse, verify and
// transform MIR. It selects no instructions, lays out no frames and emits no
// code. This file holds the classes that CodeGen expects of every target.

#include "mirfix/targets/Blackfin.h"

#include "BlackfinInstrInfo.h"

#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

#include <mutex>

using namespace llvm;
using namespace mirfix;

#define GET_REGINFO_HEADER
#include "BlackfinGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_HEADER
#include "BlackfinGenSubtargetInfo.inc"

[[noreturn]] static void refuseFrameLayout() {
  report_fatal_error("the Blackfin target does not lay out stack frames; write "
                     "LINK, UNLINK and the offsets in the MIR",
                     /*gen_crash_diag=*/false);
}

namespace llvm {
// TableGen's register code names this class, in this namespace.
class BlackfinFrameLowering final : public TargetFrameLowering {
public:
  BlackfinFrameLowering()
      : TargetFrameLowering(StackGrowsDown, Align(4), /*LAO=*/0) {}

  void emitPrologue(MachineFunction &, MachineBasicBlock &) const override {
    refuseFrameLayout();
  }

  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {
    refuseFrameLayout();
  }

protected:
  bool hasFPImpl(const MachineFunction &MF) const override {
    const MachineFrameInfo &Frame = MF.getFrameInfo();
    return MF.getTarget().Options.DisableFramePointerElim(MF) ||
           Frame.hasVarSizedObjects() || Frame.isFrameAddressTaken();
  }
};
} // namespace llvm

#define GET_REGINFO_TARGET_DESC
#include "BlackfinGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_CTOR
#include "BlackfinGenSubtargetInfo.inc"

namespace {

class BlackfinRegisterInfo final : public BlackfinGenRegisterInfo {
public:
  BlackfinRegisterInfo() : BlackfinGenRegisterInfo(Bfin::RETS) {}

  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override {
    return CSR_Bfin_SaveList;
  }

  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override {
    return CSR_Bfin_RegMask;
  }

  BitVector getReservedRegs(const MachineFunction &MF) const override {
    BitVector Reserved(getNumRegs());
    auto ReserveWithParts = [&](MCRegister Reg) {
      for (MCPhysReg Part : subregs_inclusive(Reg))
        Reserved.set(Part);
    };
    for (MCRegister Reg : {Bfin::SP, Bfin::RETS, Bfin::L0, Bfin::L1, Bfin::L2,
                           Bfin::L3, Bfin::ASTAT})
      ReserveWithParts(Reg);
    if (getFrameLowering(MF)->hasFP(MF))
      ReserveWithParts(Bfin::FP);
    // The one flag that carries values from instruction to instruction.
    Reserved.reset(Bfin::CC);
    return Reserved;
  }

  const TargetRegisterClass *getPointerRegClass(unsigned) const override {
    return &Bfin::PRegClass;
  }

  Register getFrameRegister(const MachineFunction &MF) const override {
    return getFrameLowering(MF)->hasFP(MF) ? Bfin::FP : Bfin::SP;
  }

  bool eliminateFrameIndex(MachineBasicBlock::iterator, int, unsigned,
                           RegScavenger *) const override {
    refuseFrameLayout();
  }
};

class BlackfinLowering final : public TargetLowering {
public:
  BlackfinLowering(const TargetMachine &TM, const TargetSubtargetInfo &STI,
                   const TargetRegisterInfo &TRI)
      : TargetLowering(TM, STI) {
    addRegisterClass(MVT::i16, &Bfin::D16RegClass);
    addRegisterClass(MVT::i32, &Bfin::DPRegClass);
    computeRegisterProperties(&TRI);
    setStackPointerRegisterToSaveRestore(Bfin::SP);
  }

  Register getExceptionPointerRegister(const Constant *) const override {
    return Bfin::R0;
  }

  Register getExceptionSelectorRegister(const Constant *) const override {
    return Bfin::R1;
  }
};

class BlackfinSubtarget final : public BlackfinGenSubtargetInfo {
public:
  BlackfinSubtarget(const TargetMachine &TM, StringRef CPU, StringRef Features)
      : BlackfinGenSubtargetInfo(TM.getTargetTriple(), CPU, /*TuneCPU=*/CPU,
                                 Features),
        Instructions(*this, Registers), Lowering(TM, *this, Registers) {}

  const TargetRegisterInfo *getRegisterInfo() const override {
    return &Registers;
  }
  const TargetInstrInfo *getInstrInfo() const override { return &Instructions; }
  const TargetFrameLowering *getFrameLowering() const override {
    return &Frames;
  }
  const TargetLowering *getTargetLowering() const override { return &Lowering; }

private:
  BlackfinRegisterInfo Registers;
  BlackfinInstrInfo Instructions;
  BlackfinFrameLowering Frames;
  BlackfinLowering Lowering;
};

class BlackfinTargetMachine final : public CodeGenTargetMachineImpl {
public:
  BlackfinTargetMachine(const Target &T, const Triple &TT, StringRef CPU,
                        StringRef Features, const TargetOptions &Options,
                        std::optional<Reloc::Model> RM,
                        std::optional<CodeModel::Model> CM, CodeGenOptLevel OL,
                        bool /*JIT*/)
      : CodeGenTargetMachineImpl(T, "e-m:e-p:32:32-i64:32-f64:32-n32-S32", TT,
                                 CPU, Features, Options,
                                 RM.value_or(Reloc::Static),
                                 CM.value_or(CodeModel::Small), OL),
        ObjectFile(std::make_unique<TargetLoweringObjectFileELF>()),
        Subtarget(*this, CPU, Features) {
    initAsmInfo();
  }

  const TargetSubtargetInfo *getSubtargetImpl(const Function &) const override {
    return &Subtarget;
  }

  TargetLoweringObjectFile *getObjFileLowering() const override {
    return ObjectFile.get();
  }

private:
  std::unique_ptr<TargetLoweringObjectFile> ObjectFile;
  BlackfinSubtarget Subtarget;
};

} // namespace

void mirfix::registerBlackfinTarget() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    static Target Blackfin;
    // Triple parses "bfin" as UnknownArch, and so it does every misspelling of
    // another architecture. Matching that would claim them all.
    TargetRegistry::RegisterTarget(Blackfin, "bfin", "Analog Devices Blackfin",
                                   "Blackfin",
                                   [](Triple::ArchType) { return false; });
    registerBlackfinMC(Blackfin);
    RegisterTargetMachine<BlackfinTargetMachine> Machine(Blackfin);
  });
}
