#include "effects/Transfers.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Where an instruction's TSFlags say so. The target's header is private.
enum FlagPosition {
  IsPredicated = 10,
  PredicatedFalse = 11,
  PredicatedNew = 12,
  TakesNewValue = 14,
  NewValueOperand = 16,
};

unsigned flag(const MachineInstr &MI, FlagPosition At, unsigned Bits = 1) {
  return MI.getDesc().TSFlags >> At & ((1U << Bits) - 1);
}

/// The first input that is not the predicate.
unsigned firstInput(const Description &D) {
  return D.MI.getNumExplicitDefs() + flag(D.MI, IsPredicated);
}

void combine(Description &D, unsigned HalfSize) {
  for (unsigned Half : {0, 1})
    if (unsigned From = firstInput(D) + 1 - Half; D.isReg(From))
      D.move(D.reg(0).part(Half, HalfSize), D.reg(From));
}

unsigned vectorBytes(const Description &D) {
  const TargetRegisterInfo &TRI =
      *D.MI.getMF()->getSubtarget().getRegisterInfo();
  return TRI.getSpillSize(*TRI.getMinimalPhysRegClass(D.named("V0").Reg));
}

void describeDeallocation(Description &D) {
  Place FP = D.named("R30");
  D.stack(Transfer::Load, D.named("R31"), FP, 4);
  D.stack(Transfer::Load, FP, FP, 0);
  D.sum(D.named("R29"), FP, 8);
}

/// The helpers keep r17:16 just below the frame pointer, and each further pair
/// that the call names below that.
void describeHelper(Description &D, Transfer::Kind Does) {
  const TargetRegisterInfo *TRI =
      D.MI.getMF()->getSubtarget().getRegisterInfo();
  int64_t Offset = 0;
  for (StringRef Name : {"D8", "D9", "D10", "D11", "D12", "D13"}) {
    Place Pair = D.named(Name);
    Offset -= 8;
    if (Does == Transfer::Store ? D.MI.readsRegister(Pair.Reg, TRI)
                                : D.MI.modifiesRegister(Pair.Reg, TRI))
      D.stack(Does, Pair, D.named("R30"), Offset);
  }
}

constexpr TransferRule Rules[] = {
    {"A2_tfr{,p}{,t,f,tnew,fnew} C2_tfr{pr,rp} C2_pxfer_map A2_tfr{rcr,crr} "
     "A4_tfr{pcp,cpp} V6_vassign{,p} V6_v{,n}cmov",
     [](Description &D) { D.move(D.reg(0), D.reg(firstInput(D))); }},
    {"C2_or C2_and V6_pred_and",
     [](Description &D) { D.moveIfAlike(D.reg(0), 1, 2); }},
    // A conditional copy is an add of nothing.
    {"A2_addi A2_paddi{t,f}{,new}",
     [](Description &D) {
       unsigned From = firstInput(D);
       if (D.imm(From + 1))
         D.sum(D.reg(0), D.reg(From), D.imm(From + 1));
       else
         D.move(D.reg(0), D.reg(From));
     }},
    {"A2_combinew A4_combine{ir,ri} C2_ccombinew{,new}{t,f}",
     [](Description &D) { combine(D, 4); }},
    {"V6_v{,c,nc}combine", [](Description &D) { combine(D, vectorBytes(D)); }},
    {"C2_mux PS_{p,v,w}select",
     [](Description &D) { D.select(D.reg(0), 2, 3); }},

    {"L2_{,p}loadr[id]{,t,f,tnew,fnew}_io LDriw_{pred,ctr} "
     "V6_vL32{,U}b{,_cur,_tmp}_ai "
     "PS_vloadr[vwq]_ai",
     [](Description &D) {
       D.access(D.reg(0), firstInput(D), D.imm(firstInput(D) + 1));
     }},
    {"S[24]_{,p}storer{i,d,inew}{,t,f,tnew,fnew}_io STriw_{pred,ctr} "
     "V6_vS32{,U}b{,_new}_ai PS_vstorer[vwq]_ai",
     [](Description &D) {
       D.access(D.reg(firstInput(D) + 2), firstInput(D),
                D.imm(firstInput(D) + 1));
     }},

    // A trap is a load from this address, which never arrives.
    {"PS_loadrdabs L4_ploadrd*_abs",
     [](Description &D) {
       D.require(D.imm(firstInput(D)) == 0xBADC0FEE);
       D.move(D.reg(0), D.reg(0));
     }},
    {"S2_allocframe",
     [](Description &D) {
       Place SP = D.named("R29"), FP = D.named("R30");
       D.stack(Transfer::Store, D.named("R31"), SP, -4);
       D.stack(Transfer::Store, FP, SP, -8);
       D.sum(FP, SP, -8);
       D.sum(SP, SP, -8 - D.imm(2));
     }},
    {"L2_deallocframe L4_return{,_t,_f,_?new_p*}", describeDeallocation},
    {"SAVE_REGISTERS_CALL_V4*",
     [](Description &D) { describeHelper(D, Transfer::Store); }},
    {"RESTORE_DEALLOC_*",
     [](Description &D) {
       describeHelper(D, Transfer::Load);
       describeDeallocation(D);
     }},
};

struct Hexagon : Conventions {
  ArrayRef<TransferRule> transferRules() const override { return Rules; }
  MCRegister stackPointer(const MachineFunction &MF) const override {
    return registerNamed(MF, "R29");
  }
  MCRegister returnAddress(const MachineFunction &MF) const override {
    return registerNamed(MF, "R31");
  }
  /// These only tell a vector pair from its reverse.
  bool isWord(StringRef Name) const override { return !Name.starts_with("VF"); }
  bool keepsOneByte(StringRef Name) const override {
    return Name.size() == 2 && Name[0] == 'P' && Name != "PC";
  }
  bool hasParallelBundles() const override { return true; }

  /// The packed arithmetic and shifts, which also serve vectors of one word.
  bool worksByLane(const MachineInstr &MI) const override {
    static constexpr StringRef Packed[] = {"A2_vadd",  "A2_vsub", "A2_vavg",
                                           "A2_vnavg", "A2_vabs", "A2_vmin",
                                           "A2_vmax"};
    StringRef Name = opcodeName(MI);
    return any_of(Packed,
                  [&](StringRef Each) { return Name.starts_with(Each); }) ||
           (Name.starts_with("S2_") &&
            (Name.ends_with("_vh") || Name.ends_with("_vw")));
  }

  /// The predicate is the first input, except in a compare-and-jump.
  std::optional<Predicate> predicateOf(const MachineInstr &MI) const override {
    if (MI.getNumExplicitOperands() == MI.getNumExplicitDefs() ||
        opcodeName(MI).starts_with("J4_") ||
        opcodeName(MI).starts_with("J2_jumprz") ||
        opcodeName(MI).contains("ez"))
      return std::nullopt;
    const MachineOperand &First = MI.getOperand(MI.getNumExplicitDefs());
    if (!First.isReg())
      return std::nullopt;
    return Predicate{&First, flag(MI, PredicatedFalse)};
  }

  /// The opcode says so: `.new` on the reader, or `.cur` or `.tmp` on a vector
  /// load.
  std::optional<bool> takesNewValue(const MachineOperand &Read,
                                    const MachineInstr &Writer) const override {
    const MachineInstr &MI = *Read.getParent();
    unsigned Operand = Read.getOperandNo();
    return (flag(MI, PredicatedNew) && Operand == MI.getNumExplicitDefs()) ||
           (flag(MI, TakesNewValue) &&
            Operand == flag(MI, NewValueOperand, 3)) ||
           opcodeName(Writer).contains("_cur") ||
           opcodeName(Writer).contains("_tmp");
  }
};

} // namespace

const Conventions &hexagonConventions() {
  static const Hexagon Instance;
  return Instance;
}

} // namespace mirfix
