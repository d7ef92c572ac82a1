// The one hook into the legacy pass manager. It puts a probe between the passes
// of a finished pipeline.
//
// TargetPassConfig::insertPass would miss the passes that are not registered,
// as those under development often are, and would take part in scheduling. A
// probe that comes afterwards cannot move a pass or an analysis.

#pragma once

#include "support/LLVM.h"

#include "llvm/Pass.h"

namespace llvm {
class MachineModuleInfo;
} // namespace llvm

namespace mirfix {

/// A pass, and llc's options that stop just before and after it, if it has any.
struct PassBounds {
  std::string Name; ///< As "machine-cp,1" for a second run, or else its title.
  std::string StopBefore, StopAfter;

  static PassBounds around(const std::string &Argument) {
    return {Argument, "-stop-before=" + Argument, "-stop-after=" + Argument};
  }
  /// As llc's -stop-after counts.
  static std::string nameOfRun(StringRef Argument, unsigned EarlierRuns) {
    return Argument.str() +
           (EarlierRuns ? "," + std::to_string(EarlierRuns) : "");
  }
  /// Whether -run-pass takes argument().
  bool hasArgument() const {
    return StopAfter == around(Name).StopAfter ||
           StringRef(StopAfter).starts_with("-run-pass=");
  }
  std::string argument() const { return Name.substr(0, Name.find(',')); }

  auto fields() { return std::tie(Name, StopBefore, StopAfter); }
};

struct PassEvent {
  const MachineFunction &MF;
  const llvm::MachineModuleInfo &MMI;
  const PassBounds &Pass;
  /// From 1. Zero: the function came as MIR, and Pass is yet to run.
  unsigned Position;
};

class PassObserver {
public:
  virtual ~PassObserver() = default;
  virtual void begin(const llvm::Module &, const llvm::MachineModuleInfo &) {}
  /// For every pass and analysis, also of IR. A module pass has no function.
  virtual void passWillRun(const PassBounds &, const llvm::Function *) {}
  /// For each machine pass that leaves the function with code.
  virtual void passHasRun(const PassEvent &Event) = 0;
  virtual void functionIsFreed(const llvm::Function &) {}
  virtual void end() {}
};

/// Add it anywhere in a pipeline: an immutable pass is told of the module
/// before any other pass runs. A second one does nothing.
class PassHook : public llvm::ImmutablePass {
public:
  static char ID;
  explicit PassHook(PassObserver &Observer)
      : ImmutablePass(ID), Observer(Observer) {}

  bool doInitialization(llvm::Module &M) override;
  bool doFinalization(llvm::Module &) override;

private:
  class Inserter;
  void probe(const llvm::Function &F, unsigned Position);

  PassObserver &Observer;
  const llvm::MachineModuleInfo *MMI = nullptr;
  std::vector<PassBounds> Passes; ///< Those that may change machine code.
};

} // namespace mirfix
