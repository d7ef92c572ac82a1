// The check of one module in the user's compiler. It shares nothing with that
// of another, so any number may run in threads.

#pragma once

#include "check/Monitor.h"
#include "commands/Blame.h"
#include "commands/Pipeline.h"

namespace llvm {
class DiagnosticLocation;
class Module;
} // namespace llvm

namespace mirfix {

struct PluginOptions {
  CheckOptions Rules;
  bool OnlyWarns = false;
  std::string Baseline, DumpFolder;
  std::string ReportFile; ///< For `mirfix blame`, in place of diagnostics.
};

class ModuleCheck {
public:
  ModuleCheck(const llvm::Module &M, PluginOptions Options);

  void passHasRun(const PipelinePoint &Point);
  void forget(const llvm::Function &F) { Functions.erase(&F); }
  /// Writes the report.
  void finish();

private:
  struct Watched {
    explicit Watched(const CheckOptions &Rules) : Watcher(Rules) {}

    Monitor Watcher;
    std::vector<Diagnostic> Found; ///< Those in the baseline too.
    unsigned Known = 0;
  };

  Error prepare();
  void explain(const PipelinePoint &Point, ArrayRef<Finding> New, Watched &Own);
  bool isKnown(const Diagnostic &Found, Watched &Own) const;
  void diagnose(const Diagnostic &Found, const llvm::Function &F,
                const llvm::DiagnosticLocation &Where) const;
  void fail(Error Failure);

  const llvm::Module &M;
  PluginOptions Options;
  BlameOptions Blame;
  std::vector<BaselineEntry> Baseline;
  std::map<const llvm::Function *, Watched> Functions;
  FileReport Result;
};

} // namespace mirfix
