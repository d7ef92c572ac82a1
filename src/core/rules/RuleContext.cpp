#include "rules/RuleContext.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MostReadsShown = 3;
constexpr size_t MostBlocksShown = 8;

RuleContext::RuleContext(Analyses &Facts, const RuleOptions &Options,
                         Comparison *AcrossPass)
    : Facts(Facts), Fx(Facts.effects()), Regs(Facts.units()), Options(Options),
      AcrossPass(AcrossPass) {
  for (Fault &Each : findFaults(
           Facts, {Options.Pedantic, Options.AssumeUndef, Options.Cautious})) {
    Difference Change = AcrossPass && isCompared(Each)
                            ? AcrossPass->compare(Each)
                            : Difference();
    if (Change.Is == Difference::Changed)
      Changes.emplace_back(std::move(Each), Change);
    else
      Faults.push_back(std::move(Each));
  }
}

/// What is only a warning is no evidence of a changed value.
bool RuleContext::isCompared(const Fault &Cause) const {
  if (Cause.Cause == Fault::NotInternal)
    return false;
  return Options.Strict ||
         !is_contained(
             {Fault::Partial, Fault::PartlyClobbered, Fault::OldValue},
             Cause.Cause);
}

void RuleContext::run(const Rule &Next) {
  Running = &Next;
  Next.Check(*this);
}

void RuleContext::noteComparison(const Fault &Cause, Finding &Found) {
  Difference Change = AcrossPass->compare(Cause);
  bool IsLost = is_contained({Fault::Clobbered, Fault::PartlyClobbered,
                              Fault::Unrestored, Fault::Unextended},
                             Cause.Cause);
  if (Change.Is == Difference::Unknown)
    Found.Notes.push_back(
        {Change.Read, "whether this read got another value before the pass "
                      "cannot be told: it or its def has no match there"});
  else if (auto Read = AcrossPass->counterpart(Found.Reads.front());
           Read && Change.Is == Difference::Same)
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
    if (Read == Where || New.Reads.size() > MostReadsShown)
      continue;
    std::string Text = Fx[Use].Role == Event::CalleeSaved
                           ? "handed back to the caller here"
                       : IsFirst ? "read here"
                                 : "and here";
    if (IsFirst && Cause.Path.size() > 1 &&
        Cause.Path.size() <= MostBlocksShown)
      Text +=
          ", by way of " +
          join(map_range(Cause.Path,
                         [&](BlockIndex Block) { return blockName(Block); }),
               " -> ");
    New.Notes.push_back({Read, Text});
  }
  if (AcrossPass && isCompared(Cause))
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
