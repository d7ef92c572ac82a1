// A faulty out-of-tree pass: it takes the first argument's register as scratch.

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace {

struct Scratch : MachineFunctionPass {
  static inline char ID = 0;

  Scratch() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Take a scratch register"; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    MachineBasicBlock &Entry = MF.front();
    auto LiveIn = Entry.livein_begin();
    MF.getSubtarget().getInstrInfo()->copyPhysReg(
        Entry, Entry.begin(), {}, LiveIn[0].PhysReg, LiveIn[1].PhysReg, false);
    return true;
  }
};

RegisterTargetPassConfigCallback Callback([](TargetMachine &, PassManagerBase &,
                                             TargetPassConfig *Config) {
  Config->insertPass(&FEntryInserterID, new Scratch);
});

} // namespace
