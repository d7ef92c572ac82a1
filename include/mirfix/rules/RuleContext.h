// What a rule works with: the analyses of a const function, and a list to add
// findings to.

#pragma once

#include "mirfix/Check.h"
#include "mirfix/analysis/Faults.h"
#include "mirfix/model/PhysicalCopy.h"
#include "mirfix/rules/Rule.h"
#include "mirfix/support/Format.h"

#include <set>

namespace mirfix {

struct RuleOptions : CheckOptions {
  bool LowerVirtual = false;
  CopyExpander ExpandCopy = nullptr;
};

class RuleContext {
public:
  RuleContext(Liveness &Facts, const RuleOptions &Options);

  /// Runs every rule. Levels are as the options make them, and the findings
  /// are in the order of the function.
  std::vector<Finding> run() &&;

  auto faults(Fault::Kind Cause) const {
    return llvm::make_filter_range(
        Faults, [Cause](const Fault &Each) { return Each.Cause == Cause; });
  }
  ArrayRef<Finding> findingsSoFar() const { return Findings; }
  /// Whether an earlier finding is about the operand, or repairs it.
  bool isAlreadyCovered(Site Where);

  /// Adds a finding of the running rule.
  Finding &report(Site Where, Register Reg);
  /// The same, with the fault's register, reads and notes on them.
  Finding &report(Site Where, const Fault &Cause);

  Register registerOf(const Fault &Cause) const;
  std::string blockName(unsigned Block) const;

  /// The edits that undo the breaks, graded by whether they add a placeholder.
  Repair mend(const Fault &Cause) const;
  /// Where a placeholder for \p Missing can go, as late as \p Gap allows.
  Site placeFor(Point Gap, ArrayRef<unsigned> Missing) const;
  /// Adds the edits that clear a kill or a dead def, in a bundle's header too.
  void clearFlag(const Event &Flag, Repair &Fix) const;

  Liveness &Facts;
  const Effects &Fx;
  const Units &Regs;
  const RuleOptions &Options;

private:
  RegisterList registersRead(const Fault &Cause) const;
  void listLiveIns(unsigned Block, UnitList Missing, ArrayRef<Register> Within,
                   Repair &Fix) const;

  std::vector<Fault> Faults;
  std::vector<Finding> Findings;
  const Rule *Running = nullptr;
  std::set<Site> Covered;
  size_t NumCovering = 0;
};

} // namespace mirfix
