// Checks each function after each pass of a running code generator: mirfix's
// own, or the user's through the plugin.

#pragma once

#include "blame/Explain.h"
#include "watch/Watcher.h"

namespace mirfix {

class PipelineCheck : public PassObserver {
public:
  explicit PipelineCheck(BlameOptions Options) : Options(std::move(Options)) {}

  void begin(const llvm::Module &M,
             const llvm::MachineModuleInfo &MMI) override;
  void passWillRun(const PassBounds &Pass, const llvm::Function *F) override;
  void passHasRun(const PassEvent &Event) override;
  void functionIsFreed(const llvm::Function &F) override {
    Functions.erase(&F);
  }

  FileReport Report; ///< Its findings are in the order of the passes.

protected:
  /// Comes at once, since a later pass may crash on the fault. \p Explained
  /// goes with the findings of \p New, and is what will be added to the report.
  virtual void review(const PassEvent &, const PassResult & /*New*/,
                      std::vector<Diagnostic> & /*Explained*/) {}
  virtual void reportHasGrown() = 0;

  /// From now on, a pass that dies adds a finding as its last act. It takes
  /// over the handlers of the process, which must exist only for this compile.
  void catchCrashes(llvm::LLVMContext &Context);

  BlameOptions Options;
  const Source *Input = nullptr; ///< What is being compiled, if that is known.

private:
  struct Watched {
    Watcher Checks;
    std::string LastDump = {};
    bool IsAsInput = false; ///< It came as MIR, and no pass has changed it.
  };

  /// One state of a function as text.
  struct Listing {
    Source Dump;
    std::optional<Describer> Places = {}; ///< None if it cannot be read.
  };

  /// The function as the pass found it that is known to die.
  struct LastState {
    std::string Code, IR; ///< Only one of them.
    int NumStackObjects = 0;
    std::optional<Finding> Candidates = {}; ///< For a failure of the scavenger.
    std::map<const void *, std::pair<Site, unsigned>> SitesAndOpcodes = {};
  };

  bool isSuspect(StringRef Function) const {
    return Options.Suspects.empty() ||
           llvm::is_contained(Options.Suspects, Function);
  }
  std::unique_ptr<Listing> list(const llvm::Function &F,
                                const std::string &Code, bool IsAsInput,
                                StringRef Pass, StringRef Suffix);
  std::vector<Diagnostic> explainPass(const PassEvent &Event,
                                      ArrayRef<Finding> New,
                                      const Watched &Earlier, bool IsAsInput);
  void keepLastState(const llvm::Function &F);
  void recordCrash(StringRef Reason);
  void explainScavenger(Diagnostic &Found, const Describer &Before);

  const llvm::MachineModuleInfo *MMI = nullptr;
  std::map<const llvm::Function *, Watched> Functions;
  std::vector<unsigned> Positions;     ///< Of the pass of each finding.
  const PassBounds *Running = nullptr; ///< Null while mirfix itself is at work.
  const llvm::Function *RunningOn = nullptr;
  std::optional<LastState> Last;
};

/// A dump after every pass costs far more than the compile. So the first only
/// finds the functions with faults, and a second, if any, dumps just those.
FileReport
compileTwice(BlameOptions Options,
             llvm::function_ref<FileReport(const BlameOptions &)> Compile);

/// Completes the report of a compile that has died. \p Ending says how, in case
/// it has printed no reason: "crashed (Aborted)", and perhaps " while ...".
void reportCrash(FileReport &Report, StringRef Printed, StringRef Ending);

/// The reason for a RunOutcome, if no function of a module was checked.
std::string whyNothingWasChecked(const FileReport &Report);

/// Shows what a compile has printed, if the user may have asked for it.
void passOn(StringRef Printed, const BlameOptions &Options);

} // namespace mirfix
