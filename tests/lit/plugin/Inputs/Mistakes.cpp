// An out-of-tree pass for any target, which makes one ordinary mistake in each
// function that has a site for it. It runs alone or in a pipeline:
//
//   llc -load X.so -mistake=KIND -run-pass=mistakes a.mir
//   llc -load X.so -mistake=KIND -mistake-after=finalize-isel a.ll

#undef NDEBUG
#include <cassert>

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

#include <csignal>

using namespace llvm;

namespace {

/// Empty where a mistake cannot be made.
using Edit = std::function<void()>;

const TargetInstrInfo &instrInfo(const MachineInstr &MI) {
  return *MI.getMF()->getSubtarget().getInstrInfo();
}

const TargetRegisterInfo *registerInfo(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getRegisterInfo();
}

bool isData(const MachineOperand &MO) {
  return MO.isReg() && MO.getReg() &&
         (MO.getReg().isVirtual() ||
          !MO.getParent()->getMF()->getRegInfo().isReserved(MO.getReg()));
}

bool isPlain(const MachineInstr &MI) {
  return !MI.isPHI() && !MI.isMetaInstruction() && !MI.isCall() &&
         !MI.isTerminator() && !MI.isInlineAsm() && !MI.isBundle() &&
         !MI.hasUnmodeledSideEffects() && !instrInfo(MI).isFrameInstr(MI);
}

bool isPlainStore(const MachineInstr &MI) {
  return isPlain(MI) && MI.mayStore() && MI.all_defs().empty();
}

bool feeds(const MachineInstr &Def, const MachineInstr &User) {
  return any_of(Def.all_defs(), [&](const MachineOperand &MO) {
    return User.readsRegister(MO.getReg(), registerInfo(Def));
  });
}

/// It does not ask whether the instruction commutes.
Edit exchangeOperands(MachineInstr &MI) {
  if (!isPlain(MI) || MI.isCommutable() || MI.mayLoadOrStore())
    return {};
  SmallVector<MachineOperand *> Uses;
  for (MachineOperand &MO : MI.explicit_uses())
    if (isData(MO) && !MO.isDef() && !MO.isTied() && !MO.getSubReg())
      Uses.push_back(&MO);
  auto ClassOf = [&](const MachineOperand *MO) {
    return MI.getRegClassConstraint(MO->getOperandNo(), &instrInfo(MI),
                                    registerInfo(MI));
  };
  if (Uses.size() < 2 || Uses[0]->getReg() == Uses[1]->getReg() ||
      !ClassOf(Uses[0]) || !ClassOf(Uses[1]) ||
      !registerInfo(MI)->getCommonSubClass(ClassOf(Uses[0]), ClassOf(Uses[1])))
    return {};
  return [&MI, Uses] {
    Register First = Uses[0]->getReg();
    Uses[0]->setReg(Uses[1]->getReg());
    Uses[1]->setReg(First);
    MI.clearKillInfo();
  };
}

/// It reverses the condition, and leaves the targets.
Edit invertBranch(MachineInstr &MI) {
  MachineBasicBlock &MBB = *MI.getParent();
  const TargetInstrInfo &TII = instrInfo(MI);
  MachineBasicBlock *Then = nullptr, *Else = nullptr;
  SmallVector<MachineOperand> Condition;
  if (MBB.getFirstTerminator() != MI ||
      TII.analyzeBranch(MBB, Then, Else, Condition) || Condition.empty() ||
      TII.reverseBranchCondition(Condition))
    return {};
  return [=, &MBB, &TII] {
    TII.removeBranch(MBB);
    TII.insertBranch(MBB, Then, Else, Condition, {});
  };
}

/// The offset is the first immediate after a base.
Edit changeOffset(MachineInstr &MI) {
  if (!isPlain(MI) || !MI.mayLoadOrStore())
    return {};
  for (auto [Base, Offset] :
       zip(MI.explicit_uses(), drop_begin(MI.explicit_uses())))
    if ((Base.isReg() || Base.isFI()) && Offset.isImm() &&
        int(Offset.getOperandNo()) != MI.findFirstPredOperandIdx())
      return [MO = &Offset] {
        MO->setImm(MO->getImm() + (MO->getImm() < 4 ? 4 : -4));
      };
  return {};
}

Edit deleteStore(MachineInstr &MI) {
  return isPlainStore(MI) ? Edit([&MI] { MI.eraseFromParent(); }) : Edit();
}

/// It minds the registers, and does not ask whether the two alias.
Edit moveStoreOverLoad(MachineInstr &MI) {
  if (!isPlainStore(MI))
    return {};
  for (MachineInstr *Load = MI.getNextNode();
       Load && isPlain(*Load) && !Load->mayStore() && !feeds(*Load, MI);
       Load = Load->getNextNode())
    if (Load->mayLoad() && MI.mayAlias(static_cast<AAResults *>(nullptr), *Load,
                                       /*UseTBAA=*/false))
      return [&MI, Load] {
        auto End = std::next(MachineBasicBlock::iterator(Load));
        for (MachineInstr &Each :
             make_range(MachineBasicBlock::iterator(MI), End))
          Each.clearKillInfo();
        MI.getParent()->splice(End, MI.getParent(), MI);
      };
  return {};
}

Edit hoistOverDef(MachineInstr &MI) {
  MachineInstr *Def = MI.getPrevNode();
  if (!Def || !isPlain(MI) || !isPlain(*Def) || !feeds(*Def, MI))
    return {};
  return [&MI, Def] {
    MI.getParent()->splice(Def, MI.getParent(), MI);
    MI.clearKillInfo();
  };
}

/// It splits a block, and gives the second half no list.
Edit loseLiveIns(MachineInstr &MI) {
  MachineInstr *Last = MI.getPrevNode();
  if (!Last || !isPlain(MI) || !isPlain(*Last) ||
      none_of(MI.all_uses(), [](const MachineOperand &MO) {
        return isData(MO) && MO.readsReg() && MO.getReg().isPhysical();
      }))
    return {};
  return [Last] { Last->getParent()->splitAt(*Last, /*UpdateLiveIns=*/false); };
}

Edit dropLast(MachineInstr &MI, bool (*Matches)(const MachineOperand &)) {
  for (MachineOperand &MO : reverse(MI.operands()))
    if (Matches(MO))
      return [&MI, At = MO.getOperandNo()] { MI.removeOperand(At); };
  return {};
}

bool isImplicitUse(const MachineOperand &MO) {
  return isData(MO) && MO.isImplicit() && MO.readsReg();
}

Edit dropArgument(MachineInstr &MI) {
  return MI.isCall() ? dropLast(MI, isImplicitUse) : Edit();
}

Edit dropResult(MachineInstr &MI) {
  return MI.isReturn() && !MI.isCall() ? dropLast(MI, isImplicitUse) : Edit();
}

Edit dropMask(MachineInstr &MI) {
  return MI.isReturn() ? Edit() : dropLast(MI, [](const MachineOperand &MO) {
    return MO.isRegMask();
  });
}

Edit failFatally(MachineInstr &) { report_fatal_error("the pass gives up"); }

Edit failAssert(MachineInstr &MI) {
  assert(!MI.getParent() && "the pass is confused");
  return {};
}

Edit segfault(MachineInstr &) {
  std::raise(SIGSEGV);
  return {};
}

const std::pair<StringRef, Edit (*)(MachineInstr &)> Kinds[] = {
    {"exchanged-operands", exchangeOperands},
    {"inverted-branch", invertBranch},
    {"wrong-offset", changeOffset},
    {"deleted-store", deleteStore},
    {"store-over-load", moveStoreOverLoad},
    {"hoist-over-def", hoistOverDef},
    {"lost-live-ins", loseLiveIns},
    {"dropped-argument", dropArgument},
    {"dropped-result", dropResult},
    {"dropped-mask", dropMask},
    {"fatal-error", failFatally},
    {"failed-assert", failAssert},
    {"segfault", segfault}};

cl::opt<std::string> Mistake("mistake", cl::desc("The mistake to make"));
cl::opt<int> Site("mistake-site",
                  cl::desc("Which of a function's sites; -1 is the last"));
cl::opt<std::string> After("mistake-after",
                           cl::desc("Join the pipeline after this pass"));

struct Mistakes : MachineFunctionPass {
  static inline char ID = 0;

  Mistakes() : MachineFunctionPass(ID) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (Mistake.empty())
      return false;
    const auto *Chosen =
        find_if(Kinds, [](const auto &Each) { return Each.first == Mistake; });
    if (Chosen == std::end(Kinds))
      report_fatal_error("there is no mistake " + Twine(Mistake), false);
    std::vector<Edit> Edits;
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB)
        if (Edit Found = Chosen->second(MI))
          Edits.push_back(std::move(Found));
    if (Edits.empty())
      return false;
    Edits[mod(int(Site), int(Edits.size()))]();
    return true;
  }
};

RegisterPass<Mistakes> Registered("mistakes", "Make a mistake");

RegisterTargetPassConfigCallback Callback([](TargetMachine &, PassManagerBase &,
                                             TargetPassConfig *Config) {
  if (After.empty())
    return;
  const PassInfo *Earlier = PassRegistry::getPassRegistry()->getPassInfo(After);
  if (!Earlier)
    report_fatal_error("there is no pass " + Twine(After), false);
  Config->insertPass(Earlier->getTypeInfo(), &Mistakes::ID);
});

} // namespace
