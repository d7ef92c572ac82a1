// The check of one module in the user's compiler. It shares nothing with that
// of another, so any number may run in threads.

#pragma once

#include "blame/Blame.h"
#include "blame/Pipeline.h"
#include "check/Monitor.h"
#include "report/Baseline.h"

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
  Error prepare();
  void explain(const PipelinePoint &Point, ArrayRef<Finding> New);
  void diagnose(const Diagnostic &Found, const llvm::Function &F,
                const llvm::DiagnosticLocation &Where) const;
  void fail(Error Failure);

  const llvm::Module &M;
  PluginOptions Options;
  BlameOptions Blame;
  std::optional<BaselineFilter> Baseline;
  std::map<const llvm::Function *, Monitor> Functions;
  FileReport Result;
};

} // namespace mirfix
