// Blackfin's MC layer: TableGen's tables of registers, instructions and
// processors. The instruction tables cannot share a file with
// BlackfinInstrInfo, whose generated constructor declares them differently.

#include "BlackfinMC.h"

#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

#define GET_REGINFO_MC_DESC
#include "BlackfinGenRegisterInfo.inc"

#define GET_INSTRINFO_MC_DESC
#include "BlackfinGenInstrInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "BlackfinGenSubtargetInfo.inc"

namespace {
// ELF's defaults fit: little-endian, with 4-byte pointers.
class BlackfinAsmInfo final : public MCAsmInfoELF {};
} // namespace

static MCAsmInfo *createAsmInfo(const MCRegisterInfo &, const Triple &,
                                const MCTargetOptions &) {
  return new BlackfinAsmInfo();
}

static MCRegisterInfo *createRegisterInfo(const Triple &) {
  auto *Info = new MCRegisterInfo();
  InitBlackfinMCRegisterInfo(Info, Bfin::RETS);
  return Info;
}

static MCInstrInfo *createInstrInfo() {
  auto *Info = new MCInstrInfo();
  InitBlackfinMCInstrInfo(Info);
  return Info;
}

static MCSubtargetInfo *createSubtargetInfo(const Triple &TT, StringRef CPU,
                                            StringRef Features) {
  return createBlackfinMCSubtargetInfoImpl(TT, CPU, /*TuneCPU=*/CPU, Features);
}

void mirfix::registerBlackfinMC(Target &T) {
  TargetRegistry::RegisterMCAsmInfo(T, createAsmInfo);
  TargetRegistry::RegisterMCRegInfo(T, createRegisterInfo);
  TargetRegistry::RegisterMCInstrInfo(T, createInstrInfo);
  TargetRegistry::RegisterMCSubtargetInfo(T, createSubtargetInfo);
}
