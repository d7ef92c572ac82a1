// Checks each function after each pass of a running code generator: mirfix's
// own, or the user's through the plugin.

#pragma once

#include "blame/Explain.h"
#include "watch/Watcher.h"

namespace mirfix {

class PipelineCheck : public PassObserver {
public:
  /// llc can compile \p Input again, unless that is empty.
  PipelineCheck(BlameOptions Options, std::string Input)
      : Options(std::move(Options)), Input(std::move(Input)) {}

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

  BlameOptions Options;

private:
  struct Watched {
    Watcher Checks;
    std::string LastDump = {};
  };

  std::vector<Diagnostic> explainPass(const PassEvent &Event,
                                      ArrayRef<Finding> New, StringRef Earlier);

  std::string Input;
  std::map<const llvm::Function *, Watched> Functions;
  std::vector<unsigned> Positions; ///< Of the pass of each finding.
};

/// A dump after every pass costs far more than the compile. So the first only
/// finds the functions with faults, and a second, if any, dumps just those.
FileReport
compileTwice(BlameOptions Options,
             llvm::function_ref<FileReport(const BlameOptions &)> Compile);

} // namespace mirfix
