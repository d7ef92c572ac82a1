// Reports through the diagnostics of the compiler that has loaded the plugin.
// It shares nothing with that of another module, so any number may run in
// threads.

#pragma once

#include "blame/PipelineCheck.h"
#include "report/Baseline.h"

#include "llvm/IR/DiagnosticInfo.h"

namespace mirfix {

struct PluginOptions {
  BlameOptions Checks;
  bool OnlyWarns = false;
  std::string Baseline;
  std::string ReportFile; ///< For `mirfix blame`, in place of diagnostics.
};

class Diagnoser : public PipelineCheck {
public:
  explicit Diagnoser(const PluginOptions &Given)
      : PipelineCheck(Given.Checks, ""), Given(Given) {}

  void begin(const llvm::Module &Compiled) override;
  void end() override;

private:
  Error prepare();
  void review(const PassEvent &Event, const PassResult &New,
              std::vector<Diagnostic> &Explained) override;
  void reportHasGrown() override;
  void fail(Error Failure);

  PluginOptions Given;
  const llvm::Module *M = nullptr;
  std::optional<BaselineFilter> Baseline;
};

} // namespace mirfix
