// The one checker. Every command, and the library, gets its findings here, so
// this is the only place that says which rules run and at what level.

#pragma once

#include "rules/RuleContext.h"

namespace mirfix {

class Checker {
public:
  explicit Checker(RuleOptions Options) : Options(std::move(Options)) {}

  /// \p Before is the function from before the last pass, or null. The findings
  /// are in the order of the function.
  std::vector<Finding> run(Analyses &Facts,
                           const Snapshot *Before = nullptr) const;

private:
  RuleOptions Options;
};

} // namespace mirfix
