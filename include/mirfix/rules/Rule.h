// The table of rules. It needs nothing of CodeGen, so reports can quote it.

#pragma once

#include "mirfix/model/Finding.h"
#include "mirfix/support/LLVM.h"

namespace mirfix {

class RuleContext;

/// Two bodies for a function @f. The tests hold them to what they claim.
struct RuleExample {
  StringRef Triple;
  StringRef IR = {};
  StringRef Wrong;
  StringRef Right;
};

struct Rule {
  StringRef Name;
  Severity Level;
  Grade Repair;
  StringRef Summary;
  StringRef Explanation;
  RuleExample Example;
  /// Null for a rule that needs more than one function.
  void (*Check)(RuleContext &);
};

/// In the order in which they run.
ArrayRef<const Rule *> allRules();
const Rule *findRule(StringRef Name);

} // namespace mirfix
