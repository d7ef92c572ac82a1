#include "effects/Transfers.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Of the register that a letter in an opcode stands for.
int64_t bytesOf(char Letter) {
  return Letter == 'W'   ? 4
         : Letter == 'X' ? 8
                         : int64_t(1) << StringRef("BHSDQ").find(Letter);
}

/// Load hardening keeps a mask in x16, which is all ones unless the core is on
/// a mispredicted path. A log has no attributes, but shows the entry setting
/// it.
bool hasSpeculationMask(const MachineFunction &MF) {
  auto SetsMask = [&](const MachineInstr &MI) {
    return opcodeName(MI) == "CSINVXr" &&
           MI.definesRegister(registerNamed(MF, "X16"), nullptr) &&
           all_of(MI.explicit_uses(), [&](const MachineOperand &MO) {
             return !MO.isReg() || MO.getReg() == registerNamed(MF, "XZR");
           });
  };
  return MF.getFunction().hasFnAttribute(Attribute::SpeculativeLoadHardening) ||
         any_of(MF.front(), SetsMask);
}

/// Swift marks an async frame by a bit in the saved frame pointer, and clears
/// it after the restore. The bit may come from the runtime, through x16.
bool tagsFramePointer(Description &D) {
  constexpr int64_t Bit60 = 0x1100, AllButBit60 = 0x10fe;
  if (D.reg(0).Reg != D.named("FP").Reg || D.reg(1).Reg != D.reg(0).Reg)
    return false;
  if (D.is("ORRXri"))
    return D.MI.getFlag(MachineInstr::FrameSetup) && D.imm(2) == Bit60;
  if (D.is("ANDXri"))
    return D.MI.getFlag(MachineInstr::FrameDestroy) && D.imm(2) == AllButBit60;
  return D.reg(2).Reg == D.named("X16").Reg;
}

/// Operands: the new base if it moves, one register or two, base, offset.
void describeAccess(Description &D) {
  StringRef Name = opcodeName(D.MI);
  bool IsPair = Name[2] == 'P', IsUnscaled = Name[2] == 'U';
  bool WritesBack = D.is("pre") || D.is("post");
  unsigned Count = 1 + IsPair, Base = WritesBack + Count;
  int64_t Width = bytesOf(Name[3 + IsUnscaled]);
  int64_t Offset = D.imm(Base + 1) * (IsPair || D.is("ui") ? Width : 1);
  for (unsigned Each = 0; Each != Count; ++Each) {
    Place Data = D.reg(WritesBack + Each);
    // The outliner pushes lr, and does not say that it is a save.
    D.access(Data, Base, (D.is("post") ? 0 : Offset) + Each * Width)
        .SavesOrRestores = WritesBack && Data.Reg == D.named("LR").Reg &&
                           D.reg(Base).Reg == D.named("SP").Reg;
  }
  if (WritesBack)
    D.sum(D.reg(0), D.reg(Base), Offset);
}

constexpr TransferRule Rules[] = {
    {"FMOV[HSD]r FMOV{WS,SW,XD,DX,WH,HW}r",
     [](Description &D) { D.move(D.reg(0), D.reg(1)); }},
    {"{ORR,AND}Xri",
     [](Description &D) {
       D.require(tagsFramePointer(D));
       D.move(D.reg(0), D.reg(1));
     }},
    {"ORR[WX]r[rs]",
     [](Description &D) {
       if (tagsFramePointer(D))
         return D.move(D.reg(0), D.reg(1));
       D.require(D.isZero(D.reg(1)) && (D.is("rr") || !D.imm(3)));
       D.move(D.reg(0), D.reg(2));
     }},
    {"ORRv{8,16}i8 ORR_ZZZ",
     [](Description &D) { D.moveIfAlike(D.reg(0), 1, 2); }},
    {"CSEL[WX]r FCSEL[HSD]rrr F128CSEL",
     [](Description &D) { D.select(D.reg(0), 1, 2); }},
    {"ANDXrs",
     [](Description &D) {
       D.require(D.reg(2).Reg == D.named("X16").Reg && !D.imm(3) &&
                 hasSpeculationMask(*D.MI.getMF()));
       D.move(D.reg(0), D.reg(1));
     }},
    {"{ADD,SUB}Xri",
     [](Description &D) {
       int64_t Amount = uint64_t(D.imm(2)) << (D.imm(3) & 63);
       D.sum(D.reg(0), D.reg(1), D.is("SUB") ? 0 - uint64_t(Amount) : Amount);
     }},
    {"{LD,ST}R[WXBHSDQ]{ui,pre,post} {LD,ST}UR[WXBHSDQ]i "
     "{LD,ST}P[WXSDQ]{i,pre,post}",
     describeAccess},
    // A signed return address is still the return address.
    {"{PAC,AUT}I[AB]{SP,SPPC,Z} AUTI[AB]SPPC[ir] PAUTH_{PRO,EPI}LOGUE XPACLRI",
     [](Description &D) { D.move(D.named("LR"), D.named("LR")); }},
    {"RET", [](Description &D) { D.returnTo(D.reg(0)); }},
};

struct AArch64 : Conventions {
  ArrayRef<TransferRule> transferRules() const override { return Rules; }
  MCRegister stackPointer(const MachineFunction &MF) const override {
    return registerNamed(MF, "SP");
  }
  MCRegister returnAddress(const MachineFunction &MF) const override {
    return registerNamed(MF, "LR");
  }
  /// To keep predicates and vectors apart in a frame, LLVM switches to the list
  /// of the SVE convention, but saves only what the function's own has.
  bool isPromised(const MachineFunction &MF, MCRegister Reg) const override {
    const Function &F = MF.getFunction();
    StringRef Name = registerName(MF, Reg);
    unsigned Number = 0;
    bool IsOnlyOfSVE = !Name.drop_front().getAsInteger(10, Number) &&
                       (Name[0] == 'P' || (Name[0] == 'Z' && Number > 15));
    return !IsOnlyOfSVE ||
           F.getCallingConv() == CallingConv::AArch64_SVE_VectorCall ||
           any_of(F.getFunctionType()->subtypes(),
                  [](const Type *Each) { return Each->isScalableTy(); });
  }
  bool readsAsZero(StringRef Name) const override {
    return Name == "WZR" || Name == "XZR";
  }
  MCRegister thisReturnRegister(const MachineFunction &MF) const override {
    return registerNamed(MF, "X0");
  }
};

} // namespace

const Conventions &aarch64Conventions() {
  static const AArch64 Instance;
  return Instance;
}

} // namespace mirfix
