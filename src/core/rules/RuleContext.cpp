#include "rules/RuleContext.h"

#include "diagnose/Faults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {

using values::Verdict;

constexpr size_t MaxReadsShown = 3;
constexpr size_t MaxBlocksShown = 8;

RuleContext::RuleContext(Analyses &Facts, const RuleOptions &Options,
                         const values::Comparison *AcrossPass,
                         const WideReads *AfterPass,
                         std::vector<LostForCaller> Lost)
    : Facts(Facts), Fx(Facts.effects()), Regs(Facts.units()), Options(Options),
      AcrossPass(AcrossPass), LostForCallers(std::move(Lost)),
      HiddenEdges(findHiddenEdges(Fx)),
      Faults(findFaults(Facts, {Options.Pedantic, Options.AssumeUndef,
                                Options.MovesNeedAllLanes,
                                AcrossPass ? &AcrossPass->Before.Wide : nullptr,
                                AfterPass})) {
  OmittedDefs = takeOmittedDefs(Facts, Faults);
  for (const LostForCaller &Each : LostForCallers)
    for (InstrIndex Return : Each.Returns)
      for (UnitIndex Unit : Each.Units)
        LostAtReturns.insert({Return, Unit});
  erase_if(Faults, [&](const Fault &Each) { return concernsLostValue(Each); });
}

std::optional<std::pair<Site, Verdict>>
RuleContext::worstVerdict(const Fault &Cause) const {
  std::optional<std::pair<Site, Verdict>> Worst;
  if (AcrossPass)
    for (EventIndex Read : Cause.Reads)
      if (Verdict Own = AcrossPass->verdictOn(Fx[Read].Instr);
          !Worst || Own > Worst->second)
        Worst = {Fx.siteOf(Fx[Read]), Own};
  return Worst;
}

/// Such a fault is only a sign of the loss, which has a finding of its own.
bool RuleContext::concernsLostValue(const Fault &Cause) const {
  auto Worst = worstVerdict(Cause);
  if (Worst && Worst->second == Verdict::Changed)
    return true;
  return Cause.Cause != Fault::Unrestored &&
         any_of(Cause.Reads, [&](EventIndex Read) {
           return LostAtReturns.contains({Fx[Read].Instr, Fx[Read].Unit});
         });
}

std::optional<Doubt> RuleContext::otherReading(const Fault &Cause) const {
  auto Worst = worstVerdict(Cause);
  if (Worst && Worst->second == Verdict::OtherValue)
    return Doubt{{Worst->first, "it got another value before the pass"}};
  std::optional<Doubt> Local = findOtherReading(Facts, Cause);
  if (Local && Local->Kind == Doubt::SecondReading)
    return Local;
  if (Worst && Worst->second != Verdict::Same)
    return Doubt{{Worst->first, formatted("whether this read got another value "
                                          "before the pass cannot be told: {}",
                                          reasonFor(Worst->second))}};
  if (Options.LacksEarlierDump)
    return Doubt{{Fx.siteOf(Fx[Cause.Reads.front()]),
                  "whether this read got another value before the pass cannot "
                  "be told: that dump lacks the function"}};
  return Local;
}

void RuleContext::leaveUnconfirmed(Finding &Found, const std::string &Reason) {
  if (Found.Level != Severity::Error || Options.Strict ||
      !isEnabled(*Running, Options))
    return;
  Found.Level = Severity::Warning;
  std::string Text =
      formatted("{} is only a warning: {}", Running->Name, Reason);
  if (!is_contained(Unchecked, Text))
    Unchecked.push_back(std::move(Text));
}

void RuleContext::leaveUnconfirmedOnOtherTargets(Finding &Found) {
  if (!Regs.conventions().isHunted())
    leaveUnconfirmed(
        Found,
        formatted("mirfix does not know the moves of the target {}",
                  Fx.function().getTarget().getTargetTriple().getArchName()));
}

void RuleContext::noteStrayStore(Finding &Found,
                                 std::optional<InstrIndex> Store) const {
  if (!Store)
    return;
  Found.Level = Severity::Warning;
  Found.Notes.push_back({Fx.siteOf(*Store),
                         "this store overwrites its slot: the frame is laid "
                         "out wrongly, or the program writes out of bounds"});
}

Site RuleContext::siteOfDef(InstrIndex Instr, UnitIndex Unit) {
  for (const Event &E : step(Instr).members())
    if (E.Instr == Instr && E.isDef() && E.Unit == Unit)
      return Fx.siteOf(E);
  return Fx.siteOf(Instr);
}

void RuleContext::run(const Rule &Next) {
  Running = &Next;
  Next.Check(*this);
}

void RuleContext::noteComparison(const Fault &Cause, Finding &Found) {
  auto Worst = worstVerdict(Cause);
  if (!Worst)
    return;
  bool IsLost = is_contained({Fault::Clobbered, Fault::PartlyClobbered,
                              Fault::Unrestored, Fault::Unextended},
                             Cause.Cause);
  if (auto Read = AcrossPass->counterpart(Found.Reads.front());
      Read && Worst->second == Verdict::Same)
    Found.Notes.push_back(
        {*Read,
         IsLost ? "before the pass, the read here had no other value"
                : "before the pass, the read here got the same value, so the "
                  "fault is bookkeeping",
         /*InEarlierDump=*/true});
}

Finding &RuleContext::report(Site Where, Register Reg) {
  Finding &New = Findings.emplace_back();
  New.Rule = Running->Name;
  New.Level = Running->Level;
  New.Where = Where;
  New.Register = Regs.name(Reg);
  return New;
}

Finding &RuleContext::report(Site Where, const Fault &Cause) {
  Finding &New = report(Where, registerOf(Cause));
  for (UnitIndex Unit : Cause.Units)
    New.Units.push_back(Unit.number());
  for (BlockIndex Block : Cause.Path)
    New.Path.push_back(Block.number());
  for (EventIndex Use : Cause.Reads) {
    Site Read = Fx.siteOf(Fx[Use]);
    bool IsFirst = New.Reads.empty();
    New.Reads.push_back(Read);
    if (Read == Where || New.Reads.size() > MaxReadsShown)
      continue;
    std::string Text = Fx[Use].Role == Event::CalleeSaved
                           ? "handed back to the caller here"
                       : IsFirst ? "read here"
                                 : "and here";
    if (IsFirst && Cause.Path.size() > 1 && Cause.Path.size() <= MaxBlocksShown)
      Text +=
          ", by way of " +
          join(map_range(Cause.Path,
                         [&](BlockIndex Block) { return blockName(Block); }),
               " -> ");
    New.Notes.push_back({Read, Text});
  }
  noteComparison(Cause, New);
  return New;
}

bool RuleContext::isAlreadyCovered(Site Where) {
  for (; NumCovering != Findings.size(); ++NumCovering) {
    const Finding &Earlier = Findings[NumCovering];
    Covered.insert(Earlier.Reads.begin(), Earlier.Reads.end());
    for (const Edit &Each : Earlier.Fix.Edits)
      Covered.insert(Each.Where);
  }
  return Covered.contains(Where);
}

RegisterList RuleContext::registersRead(const Fault &Cause) const {
  RegisterList Read;
  for (EventIndex Use : Cause.Reads)
    if (!is_contained(Read, Fx[Use].Reg))
      Read.push_back(Fx[Use].Reg);
  return Read;
}

const Step &RuleContext::step(InstrIndex Instr) {
  if (!LastStep)
    LastStep.emplace(Fx);
  LastStep->read(Fx.headOf(Instr));
  return *LastStep;
}

Register RuleContext::registerOf(const Fault &Cause) const {
  return Regs.narrowest(Cause.Units, registersRead(Cause));
}

std::string RuleContext::blockName(BlockIndex Block) const {
  return formatted("bb.{}", Fx.block(Block).Number);
}

} // namespace mirfix
