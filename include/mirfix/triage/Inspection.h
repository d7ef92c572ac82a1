// The rules on a loaded function, with the evidence of an earlier dump.

#pragma once

#include "mirfix/mir/InputFile.h"
#include "mirfix/rules/RuleContext.h"
#include "mirfix/text/Describer.h"
#include "mirfix/triage/Comparison.h"

namespace mirfix {

/// A function as it was before the pass.
struct EarlierFunction {
  EarlierFunction(InputFile &File, const FunctionDocument &Document,
                  LoadedFunction Loaded)
      : Loaded(std::move(Loaded)), Text(Document.Text),
        Places(File.Text, Text, this->Loaded.Name, File.Docs.IsLog),
        Facts(*this->Loaded.MF, this->Loaded.Origin) {}

  LoadedFunction Loaded;
  PatchedText Text;
  Describer Places;
  Liveness Facts;
};

/// Runs the rules. If there are findings and \p Earlier gives a function, it
/// decides which of them are changed producers.
std::vector<Finding> inspect(Liveness &Facts, const RuleOptions &Options,
                             llvm::function_ref<EarlierFunction *()> Earlier);

} // namespace mirfix
