#include "effects/Transfers.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Of the register that a letter in an opcode stands for.
int64_t bytesOf(char Letter) {
  return Letter == 'W'   ? 4
         : Letter == 'X' ? 8
                         : int64_t(1) << StringRef("BHSDQ").find(Letter);
}

/// Writing a W register clears the rest.
void describeConstant(Description &D, uint64_t Value) {
  D.literal(D.reg(0), D.is("W") || D.is("32") ? uint32_t(Value) : Value);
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
    {"ORR[WX]r[rs]",
     [](Description &D) {
       D.require(D.isZero(D.reg(1)) && (D.is("rr") || !D.imm(3)));
       D.move(D.reg(0), D.reg(2));
     }},
    {"ORRv{8,16}i8 ORR_ZZZ",
     [](Description &D) { D.moveIfAlike(D.reg(0), 1, 2); }},
    {"CSEL[WX]r FCSEL[HSD]rrr F128CSEL",
     [](Description &D) { D.select(D.reg(0), 1, 2); }},
    {"MOVi{32,64}imm", [](Description &D) { describeConstant(D, D.imm(1)); }},
    {"MOV[ZN][WX]i",
     [](Description &D) {
       uint64_t Value = uint64_t(D.imm(1)) << (D.imm(2) & 63);
       describeConstant(D, D.is("N") ? ~Value : Value);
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
