// What a compiler gets by loading mirfix-plugin.so: the options, and a pass in
// each code generator that it builds.

#include "ModuleCheck.h"
#include "Probes.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace mirfix {
namespace {

// Loading runs nothing but the constructors of these globals.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::OptionCategory Category("mirfix options");
cl::opt<bool> Warn("mirfix-warn", cl::cat(Category),
                   cl::desc("Report every finding as a warning"));
cl::opt<bool> Strict("mirfix-strict", cl::cat(Category),
                     cl::desc("Report every finding as an error"));
cl::opt<bool> Pedantic("mirfix-pedantic", cl::cat(Category),
                       cl::desc("Run the pedantic rules too"));
cl::list<std::string> Disable("mirfix-disable", cl::cat(Category),
                              cl::CommaSeparated, cl::value_desc("rule,..."),
                              cl::desc("Do not run these rules"));
cl::opt<std::string> Baseline("mirfix-baseline", cl::cat(Category),
                              cl::value_desc("file"),
                              cl::desc("Hide the findings of this baseline"));
cl::opt<std::string> Dumps("mirfix-dumps", cl::cat(Category),
                           cl::value_desc("folder"),
                           cl::desc("Write dumps and reports here"));
cl::opt<std::string> ReportFile("mirfix-report", cl::cat(Category), cl::Hidden,
                                cl::value_desc("file"),
                                cl::desc("Report only to 'mirfix blame'"));

PluginOptions givenOptions() {
  PluginOptions Options{{}, Warn, Baseline, Dumps, ReportFile};
  Options.Rules.Strict = Strict;
  Options.Rules.Pedantic = Pedantic;
  Options.Rules.DisabledRules = Disable;
  return Options;
}

/// An immutable pass is told of the module before any other pass runs.
class CheckPass : public ImmutablePass {
public:
  static inline char ID = 0;

  CheckPass() : ImmutablePass(ID) {}

  bool doInitialization(Module &M) override {
    auto *Machine = getAnalysisIfAvailable<MachineModuleInfoWrapperPass>();
    if (Machine && Passes.empty())
      Passes = insertProbes(*this, [=, this](Function &F, unsigned After) {
        probe(Machine->getMMI(), F, After);
      });
    Check = std::make_unique<ModuleCheck>(M, givenOptions());
    return false;
  }

  bool doFinalization(Module &) override {
    Check->finish();
    return false;
  }

private:
  void probe(const MachineModuleInfo &MMI, const Function &F, unsigned After) {
    if (const MachineFunction *MF = MMI.getMachineFunction(F))
      Check->passHasRun({*MF, MMI, Passes, After, /*NumFunctions=*/0});
    else
      Check->forget(F);
  }

  std::vector<MachinePass> Passes;
  std::unique_ptr<ModuleCheck> Check;
};

RegisterPass<CheckPass> Registered("mirfix", "Check each machine pass");
RegisterTargetPassConfigCallback
    Callback([](TargetMachine &, PassManagerBase &Passes, TargetPassConfig *) {
      Passes.add(new CheckPass);
    });
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
} // namespace mirfix
