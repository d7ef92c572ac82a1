#include "mirfix/triage/Inspection.h"

namespace mirfix {

std::vector<Finding> inspect(Liveness &Facts, const RuleOptions &Options,
                             llvm::function_ref<EarlierFunction *()> Earlier) {
  auto IsDisabled = [&](StringRef Rule) {
    return llvm::is_contained(Options.DisabledRules, Rule);
  };
  // A disabled rule can still be the sign of a changed producer.
  RuleOptions All = Options;
  All.DisabledRules.clear();
  std::vector<Finding> Findings = RuleContext(Facts, All).run();
  if (!Findings.empty() && !IsDisabled("changed-producer"))
    if (EarlierFunction *Before = Earlier()) {
      Comparison Both(Before->Facts, Facts);
      for (Finding &Each : Findings)
        Both.judge(Each);
    }
  llvm::erase_if(Findings,
                 [&](const Finding &Each) { return IsDisabled(Each.Rule); });
  return Findings;
}

} // namespace mirfix
