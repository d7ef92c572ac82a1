#include "watch/PassHook.h"

#include "support/Compat.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/IR/Module.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

// LLVM shows these two lists only to subclasses.
struct PassList : PMDataManager {
  static auto &of(PMDataManager &Manager) {
    return Manager.*&PassList::PassVector;
  }
};

struct ManagerList : PMTopLevelManager {
  static auto &of(PMTopLevelManager &Top) {
    return Top.*&ManagerList::PassManagers;
  }
};

class Probe : public FunctionPass {
public:
  static inline char ID = 0;
  Probe(PMDataManager &Manager, std::function<void(Function &)> Action)
      : FunctionPass(ID), Action(std::move(Action)) {
    setResolver(new AnalysisResolver(Manager));
  }

  StringRef getPassName() const override { return "mirfix"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    Action(F);
    return false;
  }

private:
  std::function<void(Function &)> Action;
};

class ModuleProbe : public ModulePass {
public:
  static inline char ID = 0;
  ModuleProbe(PMDataManager &Manager, std::function<void()> Action)
      : ModulePass(ID), Action(std::move(Action)) {
    setResolver(new AnalysisResolver(Manager));
  }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnModule(Module &) override {
    Action();
    return false;
  }

private:
  std::function<void()> Action;
};

/// llc stops around a pass without an argument by way of its neighbours.
void boundByNeighbours(MutableArrayRef<PassBounds> Passes) {
  const std::vector<PassBounds> Named(Passes.begin(), Passes.end());
  auto HasArgument = [](const PassBounds &Each) {
    return !Each.StopAfter.empty();
  };
  for (auto [Index, Each] : enumerate(Passes)) {
    auto Previous =
        std::find_if(Named.rend() - Index, Named.rend(), HasArgument);
    auto Next = std::find_if(Named.begin() + Index, Named.end(), HasArgument);
    if (!HasArgument(Each) && Previous != Named.rend() && Next != Named.end())
      Each = {Each.Name, Previous->StopAfter, Next->StopBefore};
  }
}

} // namespace

class PassHook::Inserter {
public:
  Inserter(PassHook &Hook, PMTopLevelManager &Top) : Hook(Hook), Top(Top) {}

  void visit(PMDataManager &Manager) {
    bool TakesProbes = Manager.getPassManagerType() == PMT_FunctionPassManager;
    SmallVector<Pass *, 16> Probed;
    // The probe of a module pass, such as the outliner, opens the next run of
    // function passes.
    auto ProbeLast = [&] {
      if (unsigned Last = Hook.Passes.size();
          TakesProbes && std::exchange(NumProbed, Last) != Last)
        Probed.push_back(new Probe(Manager, [&Hook = Hook, Last](Function &F) {
          Hook.probe(F, Last);
        }));
    };
    ProbeLast();
    for (Pass *Each : PassList::of(Manager)) {
      if (PMDataManager *Inner = Each->getAsPMDataManager()) {
        visit(*Inner);
      } else {
        PassBounds Bounds = note(*Each);
        auto Announce = [&Observer = Hook.Observer, Bounds](Function *F) {
          Observer.passWillRun(Bounds, F);
        };
        if (TakesProbes)
          Probed.push_back(
              new Probe(Manager, [Announce](Function &F) { Announce(&F); }));
        else if (Manager.getPassManagerType() == PMT_ModulePassManager)
          Probed.push_back(
              new ModuleProbe(Manager, [Announce] { Announce(nullptr); }));
      }
      Probed.push_back(Each);
      ProbeLast();
    }
    PassList::of(Manager) = std::move(Probed);
  }

private:
  /// Lists the pass if it may change machine code.
  PassBounds note(Pass &P) {
    const AnalysisUsage &Usage = *Top.findAnalysisUsage(&P);
    const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
    PassBounds Bounds{P.getPassName().str(), {}, {}};
    if (Usage.getPreservesAll() &&
        ((Info && Info->isAnalysis()) || P.getPassName().ends_with("Printer")))
      return Bounds;
    if (Info) {
      StringRef Argument = Info->getPassArgument();
      Bounds =
          PassBounds::around(PassBounds::nameOfRun(Argument, Runs[Argument]++));
    }
    if (is_contained(Usage.getRequiredSet(), &MachineModuleInfoWrapperPass::ID))
      Hook.Passes.push_back(Bounds);
    return Bounds;
  }

  PassHook &Hook;
  PMTopLevelManager &Top;
  StringMap<unsigned> Runs;
  unsigned NumProbed = 0;
};

char PassHook::ID = 0;

bool PassHook::doInitialization(Module &M) {
  PMTopLevelManager &Top =
      *getResolver()->getPMDataManager().getTopLevelManager();
  auto *Machine = getAnalysisIfAvailable<MachineModuleInfoWrapperPass>();
  if (!Machine || Top.findAnalysisPass(&ID) != this)
    return false;
  if (!std::exchange(MMI, &Machine->getMMI())) {
    Inserter Walk(*this, Top);
    for (PMDataManager *Manager : ManagerList::of(Top))
      Walk.visit(*Manager);
    boundByNeighbours(Passes);
  }
  Observer.begin(M, *MMI);
  for (const Function &F : M)
    if (!Passes.empty() && MMI->getMachineFunction(F))
      probe(F, 0);
  return false;
}

bool PassHook::doFinalization(Module &) {
  if (MMI)
    Observer.end();
  return false;
}

void PassHook::probe(const Function &F, unsigned Position) {
  const MachineFunction *MF = MMI->getMachineFunction(F);
  if (!MF)
    Observer.functionIsFreed(F);
  else if (!MF->empty() &&
           !MF->getProperties().hasProperty(compat::Property::FailedISel))
    Observer.passHasRun(
        {*MF, *MMI, Passes[std::max(Position, 1U) - 1], Position});
}

} // namespace mirfix
