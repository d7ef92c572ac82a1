#include "effects/Transfers.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

/// ra and s0 to s11. Pushes and helpers save the first so many.
constexpr const char *SaveOrder[] = {"X1",  "X8",  "X9",  "X18", "X19",
                                     "X20", "X21", "X22", "X23", "X24",
                                     "X25", "X26", "X27"};
constexpr int64_t MaxSaved = std::size(SaveOrder);

int64_t wordBytes(const Description &D) {
  return D.MI.getMF()->getTarget().getTargetTriple().isArch64Bit() ? 8 : 4;
}

/// Moves sp by \p Size, and keeps \p Count registers at the top of that room.
void describeSaves(Description &D, Transfer::Kind Does, int64_t Count,
                   int64_t Size, bool ReturnAddressOnTop) {
  if (Count < 1 || Count > MaxSaved)
    return;
  Place SP = D.named("X2");
  int64_t Top = Does == Transfer::Store ? 0 : Size;
  for (int64_t Each = 0; Each != Count; ++Each)
    D.stack(Does, D.named(SaveOrder[Each]), SP,
            Top -
                wordBytes(D) * (ReturnAddressOnTop ? Each + 1 : Count - Each));
  D.sum(SP, SP, Does == Transfer::Store ? -Size : Size);
}

/// __riscv_save_N and __riscv_restore_N, for ra and N more.
void describeHelper(Description &D) {
  if (D.MI.getNumExplicitOperands() <= D.MI.getNumExplicitDefs())
    return;
  const MachineOperand &Callee = D.MI.getOperand(D.MI.getNumExplicitDefs());
  StringRef Name = Callee.isSymbol() ? Callee.getSymbolName() : "";
  Name.consume_front("&"); // A name that was read from text may keep it.
  bool Saves = Name.consume_front("__riscv_save_");
  uint8_t More = 0;
  if ((!Saves && !Name.consume_front("__riscv_restore_")) ||
      Name.getAsInteger(10, More))
    return;
  Align Stack =
      D.MI.getMF()->getSubtarget().getFrameLowering()->getStackAlign();
  describeSaves(D, Saves ? Transfer::Store : Transfer::Load, More + 1,
                alignTo((More + 1) * wordBytes(D), Stack),
                /*ReturnAddressOnTop=*/true);
}

/// Zcmp. The list counts from 4 for ra alone, and s10 only comes with s11.
void describePushOrPop(Description &D) {
  int64_t Count = D.imm(0) == 15 ? MaxSaved : D.imm(0) - 3;
  describeSaves(D, D.is("PUSH") ? Transfer::Store : Transfer::Load, Count,
                alignTo(Count * wordBytes(D), 16) + D.imm(1),
                /*ReturnAddressOnTop=*/D.is("QC_"));
}

constexpr TransferRule Rules[] = {
    {"ADDI",
     [](Description &D) {
       if (D.imm(2))
         D.sum(D.reg(0), D.reg(1), D.imm(2));
       else
         D.move(D.reg(0), D.reg(1));
     }},
    {"FSGNJ_[HSD]{,_INX,_IN32X}",
     [](Description &D) { D.moveIfAlike(D.reg(0), 1, 2); }},
    {"VMV[1248]R_V PseudoMV_FPR{16,32}INX",
     [](Description &D) { D.move(D.reg(0), D.reg(1)); }},
    {"Select_*_Using_CC_GPR PseudoCCMOVGPR{,NoX0}",
     [](Description &D) { D.select(D.reg(0), 4, 5); }},
    {"[LS][WD] F[LS][HWD]",
     [](Description &D) {
       // Half of an integer register is not its value.
       D.require(D.is("F") || D.is("D") || wordBytes(D) == 4);
       D.access(D.reg(0), 1, D.imm(2));
     }},
    {"PseudoCALLReg PseudoTAIL", describeHelper},
    {"{,QC_}CM_{PUSH,POP,POPRET,POPRETZ}", describePushOrPop},
    {"{,QC_}CM_MVA01S",
     [](Description &D) {
       D.move(D.named("X10"), D.reg(0));
       D.move(D.named("X11"), D.reg(1));
     }},
    {"{,QC_}CM_MVSA01",
     [](Description &D) {
       D.move(D.reg(0), D.named("X10"));
       D.move(D.reg(1), D.named("X11"));
     }},
};

struct RISCV : Conventions {
  ArrayRef<TransferRule> transferRules() const override { return Rules; }
  MCRegister stackPointer(const MachineFunction &MF) const override {
    return registerNamed(MF, "X2");
  }
  MCRegister returnAddress(const MachineFunction &MF) const override {
    return registerNamed(MF, "X1");
  }
  bool readsAsZero(StringRef Name) const override { return Name == "X0"; }
};

} // namespace

const Conventions &riscvConventions() {
  static const RISCV Instance;
  return Instance;
}

} // namespace mirfix
