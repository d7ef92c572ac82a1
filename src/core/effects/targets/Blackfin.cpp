#include "effects/Transfers.h"

namespace mirfix {
namespace {

constexpr TransferRule Rules[] = {
    {"MOVE MOVEaa MOVExx MOVEal MOVEah",
     [](Description &D) { D.move(D.reg(0), D.reg(1)); }},
    {"SLL16i",
     [](Description &D) {
       D.require(D.imm(2) == 0);
       D.move(D.reg(0), D.reg(1));
     }},
    {"MOVEcc MOVEncc", [](Description &D) { D.select(D.reg(0), 1, 2); }},
    {"PACK",
     [](Description &D) {
       D.move(D.reg(0).part(1, 2), D.reg(1));
       D.move(D.reg(0).part(0, 2), D.reg(2));
     }},
    {"ADDpimm7", [](Description &D) { D.sum(D.reg(0), D.reg(1), D.imm(2)); }},
    {"{LOAD,STORE}32p",
     [](Description &D) { D.access(D.reg(0), 1, D.imm(2)); }},
    {"PUSH POP",
     [](Description &D) {
       bool Pushes = D.is("PUSH");
       D.stack(D.direction(), D.reg(0), D.named("SP"), Pushes ? -4 : 0);
       D.sum(D.named("SP"), D.named("SP"), Pushes ? -4 : 4);
     }},
    {"LINK",
     [](Description &D) {
       Place SP = D.named("SP"), FP = D.named("FP");
       D.stack(Transfer::Store, D.named("RETS"), SP, -4);
       D.stack(Transfer::Store, FP, SP, -8);
       D.sum(FP, SP, -8);
       D.sum(SP, SP, -8 - D.imm(0));
     }},
    {"UNLINK",
     [](Description &D) {
       Place FP = D.named("FP");
       D.stack(Transfer::Load, D.named("RETS"), FP, 4);
       D.stack(Transfer::Load, FP, FP, 0);
       D.sum(D.named("SP"), FP, 8);
     }},
};

struct Blackfin : Conventions {
  bool hasParallelBundles() const override { return true; }
  SmallVector<MCRegister>
  argumentRegisters(const MachineFunction &MF) const override {
    return {registerNamed(MF, "R0"), registerNamed(MF, "R1"),
            registerNamed(MF, "R2")};
  }

  ArrayRef<TransferRule> transferRules() const override { return Rules; }

  MCRegister stackPointer(const MachineFunction &MF) const override {
    return registerNamed(MF, "SP");
  }
  MCRegister returnAddress(const MachineFunction &MF) const override {
    return registerNamed(MF, "RETS");
  }
};

} // namespace

const Conventions &blackfinConventions() {
  static const Blackfin Instance;
  return Instance;
}

} // namespace mirfix
