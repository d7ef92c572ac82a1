// X86, with 32 and 64 bits.

#include "effects/Transfers.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

/// An address is five operands: base, scale, index, displacement, segment.
constexpr unsigned AddressOperands = 5;

bool is64Bit(const MachineFunction &MF) {
  return MF.getTarget().getTargetTriple().isArch64Bit();
}

MCRegister stackPointerOf(const MachineFunction &MF) {
  return registerNamed(MF, is64Bit(MF) ? "RSP" : "ESP");
}

int64_t displacement(Description &D, unsigned Base) {
  D.require(!D.reg(Base + 2).Reg && !D.reg(Base + 4).Reg);
  return D.imm(Base + 3);
}

void describeAccess(Description &D) {
  bool Stores = D.direction() == Transfer::Store;
  unsigned Base = !Stores;
  D.access(D.reg(Stores ? AddressOperands : 0), Base, displacement(D, Base));
}

/// Only the prologue's pushes are saves; the others pass arguments.
void describePushOrPop(Description &D) {
  Place SP{stackPointerOf(*D.MI.getMF())};
  bool Pushes = D.is("PUSH");
  int64_t Count = D.is("PUSH2") || D.is("POP2") ? 2 : 1;
  int64_t Width = Count == 2 || D.is("64") ? 8 : D.is("32") ? 4 : 2;
  if (D.MI.getFlag(Pushes ? MachineInstr::FrameSetup
                          : MachineInstr::FrameDestroy) &&
      (Count == 2 || opcodeName(D.MI).ends_with("r")))
    for (int64_t Each = 0; Each != Count; ++Each)
      D.stack(D.direction(), D.reg(Each), SP,
              Width * (Pushes ? -1 - Each : Each));
  D.sum(SP, SP, Count * (Pushes ? -Width : Width));
}

constexpr TransferRule Rules[] = {
    {"MOV{8,16,32,64}rr{,_NOREX,_REV} {,V}MOV{[AU]P[SD],DQ[AU]}{,Y}rr{,_REV} "
     "VMOV{[AU]P[SD],DQ[AU]32,DQ[AU]64}Z{,128,256}rr "
     "KMOV[BWDQ]{kk,kr,rk}{,_EVEX} "
     "{,V}MOV{DI2PDI,PDI2DI,64toPQI,PQIto64}{,Z}rr "
     "{,V}MOV{DI2SS,SS2DI,64toSD,SDto64}{,Z}rr MMX_MOVQ64rr",
     [](Description &D) { D.move(D.reg(0), D.reg(1)); }},
    // It names the wide registers, and keeps their lowest 16 bytes.
    {"VZEROUPPER",
     [](Description &D) {
       for (const MachineOperand &Def : D.MI.all_defs()) {
         Place Low = D.reg(Def.getOperandNo()).part(0, 16);
         D.move(Low, Low);
       }
     }},
    {"CMOV{16,32,64}rr{,_ND} CMOV_*",
     [](Description &D) { D.select(D.reg(0), 1, 2); }},

    {"{ADD,SUB}{32ri,64ri32,32ri8,64ri8}",
     [](Description &D) {
       D.sum(D.reg(0), D.reg(1), D.is("SUB") ? -D.imm(2) : D.imm(2));
     }},
    {"LEA{32,64}r",
     [](Description &D) { D.sum(D.reg(0), D.reg(1), displacement(D, 1)); }},
    {"MOV{8,16,32,64}{rm,mr}{,_NOREX} {,V}MOV{[AU]P[SD],DQ[AU]}{,Y}{rm,mr} "
     "VMOV{[AU]P[SD],DQ[AU]32,DQ[AU]64}Z{,128,256}{rm,mr}{,_NOVLX} "
     "{,V}MOVS[SDH]{,Z}{rm,rm_alt,mr} KMOV[BWDQ]{km,mk}{,_EVEX} "
     "MOVZX32rm{8,16} {LD,ST}_Fp{32,64,80}m ST_FpP80m",
     describeAccess},
    {"{PUSH,POP}{,P,F}{16,32,64}* {PUSH,POP}2{,P}", describePushOrPop},
};

/// finalize-isel freezes the reserved registers, which text does not record,
/// and notes whether calls adjust the stack.
bool isSelectionFinalized(const MachineFunction &MF, bool IsFromText) {
  return IsFromText
             ? !MF.getRegInfo().isSSA() || MF.getFrameInfo().adjustsStack()
             : MF.getRegInfo().reservedRegsFrozen();
}

bool setsPICBase(const MachineInstr &MI) {
  return opcodeName(MI) == "MOVPC32r" ||
         any_of(MI.operands(), [](const MachineOperand &MO) {
           return MO.isSymbol() && StringRef(MO.getSymbolName())
                                       .ends_with("_GLOBAL_OFFSET_TABLE_");
         });
}

struct X86 : Conventions {
  ArrayRef<TransferRule> transferRules() const override { return Rules; }
  MCRegister stackPointer(const MachineFunction &MF) const override {
    return stackPointerOf(MF);
  }
  /// With 32 bits these are reserved only because no instruction can name them.
  MCRegister reservedWith(const MachineFunction &MF,
                          MCRegister Root) const override {
    StringRef Name = registerName(MF, Root);
    return Name == "SIL" || Name == "DIL" || Name == "BPL"
               ? registerNamed(MF, Name.drop_back())
               : Root;
  }
  /// Selection only creates the register of the PIC base, in a class without
  /// the stack pointer. A pass before finalize-isel defines it in the entry.
  bool isDefinedLater(const MachineFunction &MF, Register Reg,
                      bool IsFromText) const override {
    const MachineRegisterInfo &MRI = MF.getRegInfo();
    const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    return Class &&
           StringRef(MRI.getTargetRegisterInfo()->getRegClassName(Class))
               .ends_with("_NOSP") &&
           (IsFromText || MF.getTarget().isPositionIndependent()) &&
           !isSelectionFinalized(MF, IsFromText) &&
           none_of(MF.front(), setsPICBase);
  }
  /// So that a register is one word, whatever part of it is named.
  bool isWord(StringRef Name) const override {
    return !is_contained<StringRef>({"AH", "BH", "CH", "DH"}, Name);
  }
  /// With 32 bits many conventions pop, and all pop a result's address.
  bool mayMoveStack(const MachineInstr &Call) const override {
    if (is64Bit(*Call.getMF()))
      return Conventions::mayMoveStack(Call);
    const Function *Callee = calledFunction(Call);
    return !Callee || Callee->hasStructRetAttr() ||
           (Callee->getCallingConv() != CallingConv::C &&
            Callee->getCallingConv() != CallingConv::Fast) ||
           Conventions::mayMoveStack(Call);
  }
};

} // namespace

const Conventions &x86Conventions() {
  static const X86 Instance;
  return Instance;
}

} // namespace mirfix
