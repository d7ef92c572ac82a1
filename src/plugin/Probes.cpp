#include "Probes.h"

#include "support/Format.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManagers.h"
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

  Probe(ProbeAction Action, unsigned After)
      : FunctionPass(ID), Action(std::move(Action)), After(After) {}

  StringRef getPassName() const override { return "mirfix"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    Action(F, After);
    return false;
  }

private:
  ProbeAction Action;
  unsigned After;
};

struct Inserter {
  PMTopLevelManager &Top;
  const ProbeAction &Action;
  std::vector<MachinePass> Passes = {};
  StringMap<unsigned> Runs = {};
  size_t Probed = 0;

  /// Lists the pass if it may change machine code.
  void note(Pass &P) {
    const AnalysisUsage &Usage = *Top.findAnalysisUsage(&P);
    const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
    bool OnlyReads =
        Usage.getPreservesAll() &&
        ((Info && Info->isAnalysis()) || P.getPassName().ends_with("Printer"));
    if (OnlyReads || !is_contained(Usage.getRequiredSet(),
                                   &MachineModuleInfoWrapperPass::ID))
      return;
    MachinePass Named{P.getPassName().str(), {}};
    if (Info) {
      Named.Argument = Info->getPassArgument();
      if (unsigned Earlier = Runs[Named.Argument]++)
        Named.Argument += formatted(",{}", Earlier);
    }
    Passes.push_back(std::move(Named));
  }

  /// The probe of a module pass, such as the outliner, opens the next run of
  /// function passes.
  void visit(PMDataManager &Manager) {
    SmallVector<Pass *, 16> New;
    auto ProbeLast = [&] {
      if (Manager.getPassManagerType() != PMT_FunctionPassManager ||
          Probed == Passes.size())
        return;
      Probed = Passes.size();
      New.push_back(new Probe(Action, Probed - 1));
      New.back()->setResolver(new AnalysisResolver(Manager));
    };
    ProbeLast();
    for (Pass *Each : PassList::of(Manager)) {
      New.push_back(Each);
      if (PMDataManager *Inner = Each->getAsPMDataManager())
        visit(*Inner);
      else
        note(*Each);
      ProbeLast();
    }
    PassList::of(Manager) = std::move(New);
  }
};

} // namespace

std::vector<MachinePass> insertProbes(Pass &Member, const ProbeAction &Action) {
  Inserter Walk{*Member.getResolver()->getPMDataManager().getTopLevelManager(),
                Action};
  for (PMDataManager *Manager : ManagerList::of(Walk.Top))
    Walk.visit(*Manager);
  return std::move(Walk.Passes);
}

} // namespace mirfix
