// The table of rules. It needs nothing of CodeGen, so reports can quote it.

#pragma once

#include "mirfix/Check.h"
#include "support/LLVM.h"

namespace mirfix {

class RuleContext;

/// Two bodies for a function @f. The tests hold them to what they claim.
struct RuleExample {
  StringRef Triple;
  StringRef IR = {};
  StringRef Wrong;
  StringRef Right;
  bool RightIsFromBefore = false; ///< Wrong is wrong only after it.
};

struct Rule {
  StringRef Name;
  Severity Level;
  Grade Repair;
  StringRef Summary;
  StringRef Explanation;
  RuleExample Example;
  void (*Check)(RuleContext &);
};

/// In the order in which they run.
ArrayRef<const Rule *> allRules();
const Rule *findRule(StringRef Name);
bool isEnabled(const Rule &Asked, const CheckOptions &Options);

extern const Rule ChangedProducer, ClobberedValue, DroppedOperand, UnknownValue;

} // namespace mirfix
