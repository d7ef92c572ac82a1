// ARM and Thumb.

#include "effects/Transfers.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A magnitude below a bit that says whether to subtract it.
int64_t signMagnitude(int64_t Encoded, unsigned SignBit) {
  int64_t Size = Encoded & ((1 << SignBit) - 1);
  return Encoded >> SignBit & 1 ? -Size : Size;
}

/// The registers from operand \p First on, lowest at the lowest address.
void describeList(Description &D, Place Base, unsigned First, bool Descends,
                  bool SkipsFirst, bool WritesBack) {
  const TargetRegisterInfo &TRI =
      *D.MI.getMF()->getSubtarget().getRegisterInfo();
  SmallVector<Place, 16> List;
  for (unsigned Operand = First; Operand < D.MI.getNumExplicitOperands();
       ++Operand)
    List.push_back(D.reg(Operand));
  if (!Base.Reg.isPhysical() ||
      any_of(List, [](Place Each) { return !Each.Reg.isPhysical(); }))
    return;
  sort(List, [&](Place A, Place B) {
    return TRI.getEncodingValue(A.Reg) < TRI.getEncodingValue(B.Reg);
  });
  int64_t Width = D.is("VLDMD") || D.is("VSTMD") ? 8 : 4,
          Size = Width * List.size();
  int64_t Offset = (Descends ? -Size : 0) + (SkipsFirst ? Width : 0);
  for (Place Each : List) {
    if (WritesBack && Base.Reg == D.named("SP").Reg)
      D.stack(D.direction(), Each, Base, Offset);
    else
      D.access(Each, Base.Operand, Offset);
    if (Each.Reg == D.named("PC").Reg)
      D.returnTo(Each);
    Offset += Width;
  }
  if (WritesBack)
    D.sum(Base, Base, Descends ? -Size : Size);
}

/// One register or two, with the base moved before a store or after a load.
void describeIndexed(Description &D, unsigned Count, int64_t Step) {
  bool Stores = D.direction() == Transfer::Store;
  Place Base = D.reg(Count + 1);
  D.require(Base.Reg == D.named("SP").Reg);
  for (unsigned Each = 0; Each != Count; ++Each)
    D.stack(D.direction(), D.reg(Stores + Each), Base,
            (Stores ? Step : 0) + int64_t(4) * Each);
  D.sum(Base, Base, Step);
}

constexpr TransferRule Rules[] = {
    {"MOVr MOVr_TC tMOVr tMOVSr t2MOVr VMOV[SDH] VMOVR[SH] VMOV[SH]R MQPRCopy",
     [](Description &D) { D.move(D.reg(0), D.reg(1)); }},
    {"VORR[dq] MVE_VORR",
     [](Description &D) {
       D.require(!(D.is("MVE") && D.imm(3)));
       D.moveIfAlike(D.reg(0), 1, 2);
     }},
    {"VMOVDRR",
     [](Description &D) {
       D.move(D.reg(0).part(0), D.reg(1));
       D.move(D.reg(0).part(1), D.reg(2));
     }},
    {"VMOVRRD",
     [](Description &D) {
       D.move(D.reg(0), D.reg(2).part(0));
       D.move(D.reg(1), D.reg(2).part(1));
     }},
    {"VMOVRRS VMOVSRR",
     [](Description &D) {
       D.move(D.reg(0), D.reg(2));
       D.move(D.reg(1), D.reg(3));
     }},
    {"VGETLNi32 MVE_VMOV_from_lane_32",
     [](Description &D) { D.move(D.reg(0), D.reg(1).part(D.imm(2))); }},
    {"VSETLNi32 MVE_VMOV_to_lane_32",
     [](Description &D) {
       D.move(D.reg(0), D.reg(1));
       D.move(D.reg(0).part(D.imm(3)), D.reg(2));
     }},
    // On cores that dislike mixing, a move of an S register becomes these.
    {"VDUPLN32d",
     [](Description &D) {
       for (unsigned Lane : {0, 1})
         D.move(D.reg(0).part(Lane), D.reg(1).part(D.imm(2)));
     }},
    {"VEXTd32",
     [](Description &D) {
       D.require(D.imm(3) == 1);
       D.move(D.reg(0).part(0), D.reg(1).part(1));
       D.move(D.reg(0).part(1), D.reg(2).part(0));
     }},
    {"{,t2}MOVCCr VMOV[SDH]cc tMOVCCr_pseudo",
     [](Description &D) { D.select(D.reg(0), 1, 2); }},

    {"{,t2}{ADD,SUB}ri t2{ADD,SUB}{ri12,spImm,spImm12}",
     [](Description &D) {
       D.sum(D.reg(0), D.reg(1), D.is("SUB") ? -D.imm(2) : D.imm(2));
     }},
    {"t{ADD,SUB}spi tADDrSPi",
     [](Description &D) {
       D.sum(D.reg(0), D.reg(1), (D.is("SUB") ? -4 : 4) * D.imm(2));
     }},
    {"t{ADD,SUB}i[38]",
     [](Description &D) {
       D.sum(D.reg(0), D.reg(2), D.is("SUB") ? -D.imm(3) : D.imm(3));
     }},

    {"{,t2}{LD,ST}Ri12 t2{LD,ST}Ri8 V{LD,ST}R_P0_off",
     [](Description &D) { D.access(D.reg(0), 1, D.imm(2)); }},
    {"MVE_V{LDRWU,STRWU}32",
     [](Description &D) {
       D.require(!D.imm(3));
       D.access(D.reg(0), 1, D.imm(2));
     }},
    {"t{LD,ST}R{spi,i}",
     [](Description &D) { D.access(D.reg(0), 1, 4 * D.imm(2)); }},
    {"V{LD,ST}R[SDH]",
     [](Description &D) {
       D.access(D.reg(0), 1, (D.is("H") ? 2 : 4) * signMagnitude(D.imm(2), 8));
     }},
    {"{,t2}{LD,ST}RD{,i8}",
     [](Description &D) {
       D.require(D.is("t2") || !D.reg(3).Reg);
       int64_t Offset = D.is("t2") ? D.imm(3) : signMagnitude(D.imm(4), 8);
       D.access(D.reg(0), 2, Offset);
       D.access(D.reg(1), 2, Offset + 4);
     }},
    {"VLD1q64 VLD1d64QPseudo V{LD,ST}MQIA MQQ{,QQ}PR{Load,Store}",
     [](Description &D) { D.access(D.reg(0), 1, 0); }},
    {"VST1q64 VST1d64QPseudo",
     [](Description &D) { D.access(D.reg(2), 0, 0); }},

    {"{,t2}{LD,ST}M{IA,IB,DA,DB}{,_UPD,_RET} t{LD,ST}MIA{,_UPD} "
     "V{LD,ST}M[DS]{IA,DB}{,_UPD}",
     [](Description &D) {
       bool WritesBack = D.is("_");
       D.require(!D.MI.getOperand(WritesBack).isFI());
       describeList(D, D.reg(WritesBack), WritesBack + 3,
                    D.is("DA") || D.is("DB"), D.is("IB") || D.is("DA"),
                    WritesBack);
     }},
    {"tPUSH tPOP tPOP_RET",
     [](Description &D) {
       describeList(D, D.named("SP"), 2, D.is("PUSH"), false, true);
     }},
    {"STR_PRE_IMM t2STR_PRE t2LDR_POST",
     [](Description &D) { describeIndexed(D, 1, D.imm(3)); }},
    {"LDR_POST_IMM",
     [](Description &D) {
       describeIndexed(D, 1, signMagnitude(D.imm(4), 12));
     }},
    {"t2STRD_PRE t2LDRD_POST",
     [](Description &D) { describeIndexed(D, 2, D.imm(4)); }},
    {"tBX_RET_vararg", [](Description &D) { D.returnTo(D.reg(0)); }},
};

struct ARM : Conventions {
  ArrayRef<TransferRule> transferRules() const override { return Rules; }
  MCRegister stackPointer(const MachineFunction &MF) const override {
    return registerNamed(MF, "SP");
  }
  MCRegister returnAddress(const MachineFunction &MF) const override {
    return registerNamed(MF, "LR");
  }
  /// From d16 on they have no S registers.
  bool isTwoWords(StringRef Name) const override {
    return Name.size() == 3 && Name[0] == 'D';
  }
  /// A NEON list is named by its first register.
  bool writesSuperRegister(const MachineInstr &MI) const override {
    StringRef Name = opcodeName(MI);
    return Name.starts_with("VLD1") || Name.starts_with("VLD2") ||
           Name.starts_with("VLD3") || Name.starts_with("VLD4");
  }
  std::optional<Predicate> predicateOf(const MachineInstr &MI) const override {
    int At = MI.findFirstPredOperandIdx();
    if (At < 0 || unsigned(At) + 1 >= MI.getNumOperands() ||
        !MI.getOperand(At).isImm() || !MI.getOperand(At + 1).isReg())
      return std::nullopt;
    return Predicate{&MI.getOperand(At + 1),
                     unsigned(MI.getOperand(At).getImm())};
  }

  /// NEON has no tuple of three registers, and spaces some lists over twice
  /// their length, so its pseudos name more than they touch.
  bool readsOnlyInPart(const MachineOperand &MO) const override {
    StringRef Name = opcodeName(*MO.getParent());
    return Name.contains("Pseudo") &&
           (Name.starts_with("VLD") || Name.starts_with("VST") ||
            Name.starts_with("VTB"));
  }

  /// In MVE only these reach into the neighbouring word.
  bool worksByLane(const MachineInstr &MI) const override {
    static constexpr StringRef Crossing[] = {"REV64", "MULL", "CADD",
                                             "CMUL",  "CMLA", "DH"};
    StringRef Name = opcodeName(MI);
    return Name.starts_with("MVE_V") && MI.getNumExplicitDefs() == 1 &&
           !MI.mayLoadOrStore(MachineInstr::IgnoreBundle) &&
           none_of(Crossing,
                   [&](StringRef Each) { return Name.contains(Each); });
  }
  bool ignoresPart(const MachineInstr &MI, unsigned Part) const override {
    StringRef Name = opcodeName(MI);
    bool Inserts = Name.consume_front("MVE_VMOV_to_lane_");
    unsigned Bits = 0;
    if ((!Inserts && !Name.consume_front("MVE_VMOV_from_lane_")) ||
        Name.ltrim("su").getAsInteger(10, Bits))
      return false;
    const MachineOperand &Lane = MI.getOperand(Inserts ? 3 : 2);
    return Lane.isImm() &&
           (uint64_t(Lane.getImm()) * Bits / 32 == Part) == Inserts;
  }

  bool returnNeeds(const MachineInstr &Return, MCRegister Saved,
                   bool IsRestored) const override {
    const MachineFunction &MF = *Return.getMF();
    const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
    // "Restored" is one bit per function, but each return decides: one that
    // pops pc does not need lr, and the others read it without an operand.
    if (Saved == TRI.getRARegister())
      return !Return.definesRegister(TRI.getProgramCounter(), nullptr);
    // With return address signing, r12 is saved like them but holds the
    // signature.
    if (registerName(MF, Saved) == "R12")
      return MF.getFunction().hasFnAttribute("interrupt") &&
             !MF.getFunction().hasFnAttribute("sign-return-address");
    return IsRestored;
  }

  bool continuesGroup(const MachineInstr &MI) const override {
    return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
      return MO.getReg().isPhysical() &&
             registerName(*MI.getMF(), MO.getReg()) == "ITSTATE";
    });
  }

  MCRegister thisReturnRegister(const MachineFunction &MF) const override {
    return registerNamed(MF, "R0");
  }

  /// They are tracked with MVE only.
  bool mayTrackSubRegisters(const MachineFunction &MF) const override {
    Triple::SubArchType Version = MF.getTarget().getTargetTriple().getSubArch();
    return Version == Triple::NoSubArch ||
           Version == Triple::ARMSubArch_v8_1m_mainline ||
           any_of(MF, [](const MachineBasicBlock &MBB) {
             return any_of(MBB.instrs(), [](const MachineInstr &MI) {
               return opcodeName(MI).starts_with("MVE_");
             });
           });
  }
};

} // namespace

const Conventions &armConventions() {
  static const ARM Instance;
  return Instance;
}

} // namespace mirfix
