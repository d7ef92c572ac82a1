// What a rule works with: the analyses of a const function, and a list to add
// findings to.

#pragma once

#include "callers/CallersValues.h"
#include "dataflow/WideReads.h"
#include "diagnose/HiddenEdges.h"
#include "diagnose/OmittedDefs.h"
#include "effects/Step.h"
#include "mirfix/Check.h"
#include "rules/Edits.h"
#include "rules/Grading.h"
#include "rules/PhysicalCopy.h"
#include "rules/Rule.h"
#include "support/Format.h"
#include "values/Comparison.h"

#include <set>

namespace mirfix {

struct RuleOptions : CheckOptions {
  bool LowerVirtual = false;
  /// A part of a read that may have lost its value is an error.
  bool MovesNeedAllLanes = false;
  /// A dump from before the pass was given, and lacks the function.
  bool LacksEarlierDump = false;
  CopyExpander ExpandCopy = nullptr;
};

class RuleContext {
public:
  /// The pointers are null if there is no function from before the pass.
  RuleContext(Analyses &Facts, const RuleOptions &Options,
              const values::Comparison *AcrossPass, const WideReads *AfterPass,
              std::vector<LostForCaller> LostForCallers);

  void run(const Rule &Next);
  std::vector<Finding> takeFindings() { return std::move(Findings); }
  /// What a check leaves out, and why.
  std::vector<std::string> Unchecked;

  /// Those with this cause, unless the pass has changed the value.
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

  /// The step that holds \p Instr. It lasts until the next call.
  const Step &step(InstrIndex Instr);
  /// Makes a finding a warning for want of knowledge, and says so.
  void leaveUnconfirmed(Finding &Found, const std::string &Reason);
  void leaveUnconfirmedOnOtherTargets(Finding &Found);
  /// A lost value is only a warning if a store to a variable may be the cause.
  void noteStrayStore(Finding &Found, std::optional<InstrIndex> Store) const;
  /// The operand by which the instruction writes the unit, if it has one.
  Site siteOfDef(InstrIndex Instr, UnitIndex Unit);
  Register registerOf(const Fault &Cause) const;
  std::string blockName(BlockIndex Block) const;

  /// Gives a finding its repair. A finding without an offer has none.
  void offer(Finding &Found, std::string Summary, std::vector<Edit> Edits,
             const std::optional<Doubt> &Other = std::nullopt) const;
  /// The other value that the fault's reads may have meant, in the function or
  /// before the pass.
  std::optional<Doubt> otherReading(const Fault &Cause) const;
  /// Offers the edits that undo the fault's breaks.
  void offerRepair(Finding &Found, const Fault &Cause);
  /// Where a placeholder for \p Missing can go, as late as \p Gap allows.
  Site placeFor(Point Gap, ArrayRef<UnitIndex> Missing) const;
  /// Adds the edits that clear a kill or a dead def, in a bundle's header too.
  void clearFlag(const Event &Flag, Repair &Fix) const;

  Analyses &Facts;
  const Effects &Fx;
  const Units &Regs;
  const RuleOptions &Options;
  const values::Comparison *AcrossPass;
  const std::vector<LostForCaller> LostForCallers;
  const std::vector<HiddenEdge> HiddenEdges;
  std::vector<OmittedDef> OmittedDefs;

private:
  RegisterList registersRead(const Fault &Cause) const;
  void listLiveIns(BlockIndex Block, UnitList Missing,
                   ArrayRef<Register> Within, Repair &Fix) const;

  bool concernsLostValue(const Fault &Cause) const;
  std::optional<std::pair<Site, values::Verdict>>
  worstVerdict(const Fault &Cause) const;
  void noteComparison(const Fault &Cause, Finding &Found);

  std::vector<Fault> Faults;
  llvm::DenseSet<std::pair<InstrIndex, UnitIndex>> LostAtReturns;
  std::vector<Finding> Findings;
  std::optional<Step> LastStep;
  const Rule *Running = nullptr;
  std::set<Site> Covered;
  size_t NumCovering = 0;
};

} // namespace mirfix
