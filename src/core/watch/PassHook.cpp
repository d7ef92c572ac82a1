#include "watch/PassHook.h"

#include "support/Compat.h"
#include "support/Format.h"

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
      } else if (std::optional<std::string> Name = note(*Each);
                 Name && TakesProbes) {
        Probed.push_back(
            new Probe(Manager, [&Observer = Hook.Observer, Name](Function &F) {
              Observer.passWillRun(*Name, F);
            }));
      }
      Probed.push_back(Each);
      ProbeLast();
    }
    PassList::of(Manager) = std::move(Probed);
  }

private:
  /// Lists the pass if it may change machine code. Returns its name, unless it
  /// only reads.
  std::optional<std::string> note(Pass &P) {
    const AnalysisUsage &Usage = *Top.findAnalysisUsage(&P);
    const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
    if (Usage.getPreservesAll() &&
        ((Info && Info->isAnalysis()) || P.getPassName().ends_with("Printer")))
      return std::nullopt;
    PassBounds Bounds{P.getPassName().str(), {}, {}};
    if (Info) {
      StringRef Argument = Info->getPassArgument();
      unsigned Earlier = Runs[Argument]++;
      Bounds = PassBounds::around(
          Earlier ? formatted("{},{}", Argument, Earlier) : Argument.str());
    }
    if (is_contained(Usage.getRequiredSet(), &MachineModuleInfoWrapperPass::ID))
      Hook.Passes.push_back(Bounds);
    return Bounds.Name;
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
  Observer.begin(M);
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
