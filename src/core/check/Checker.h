// The one checker. Every command, and the library, gets its findings here, so
// this is the only place that says which rules run and at what level.

#pragma once

#include "rules/RuleContext.h"

namespace mirfix {

struct CheckResult {
  std::vector<Finding> Findings; ///< In the order of the function.
  ReadCounts Reads;
  std::vector<std::string> Unchecked; ///< What a check left out, and why.
  /// The function as it is, if it was compared.
  std::optional<values::Program> Now;
};

class Checker {
public:
  explicit Checker(RuleOptions Options) : Options(std::move(Options)) {}

  /// \p Before is the function from before the last pass, or null.
  CheckResult run(Analyses &Facts,
                  const values::Program *Before = nullptr) const;
  values::Program programOf(Analyses &Facts) const;

private:
  RuleOptions Options;
};

} // namespace mirfix
