#include "mirfix/rules/RuleContext.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MostReadsShown = 3;
constexpr size_t MostBlocksShown = 8;

RuleContext::RuleContext(Liveness &Facts, const RuleOptions &Options)
    : Facts(Facts), Fx(Facts.effects()), Regs(Facts.units()), Options(Options),
      Faults(findFaults(Facts, {Options.Pedantic, Options.AssumeUndef})) {}

std::vector<Finding> RuleContext::run() && {
  for (const Rule *Each : allRules()) {
    Running = Each;
    if (Each->Check && (Each->Level != Severity::Pedantic || Options.Pedantic))
      Each->Check(*this);
  }
  erase_if(Findings, [&](const Finding &Each) {
    return is_contained(Options.DisabledRules, Each.Rule);
  });
  for (Finding &Each : Findings)
    Each.Level = Options.Strict ? Severity::Error
                                : std::max(Each.Level, Severity::Warning);
  auto Position = [](const Finding &Each) {
    // None is the largest, and a block's head comes before its instructions.
    return std::tuple(Each.Where.Block, Each.Where.Instr + 1,
                      Each.Where.Operand + 1);
  };
  stable_sort(Findings, [&](const Finding &A, const Finding &B) {
    return Position(A) < Position(B);
  });
  return std::move(Findings);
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
  New.Units.assign(Cause.Units.begin(), Cause.Units.end());
  New.Path = Cause.Path;
  for (unsigned Use : Cause.Reads) {
    Site Read = Fx.siteOf(Fx[Use]);
    bool IsFirst = New.Reads.empty();
    New.Reads.push_back(Read);
    if (Read == Where || New.Reads.size() > MostReadsShown)
      continue;
    std::string Text = Fx[Use].isOwed() ? "handed back to the caller here"
                       : IsFirst        ? "read here"
                                        : "and here";
    if (IsFirst && Cause.Path.size() > 1 &&
        Cause.Path.size() <= MostBlocksShown)
      Text += ", by way of " +
              join(map_range(Cause.Path,
                             [&](unsigned Block) { return blockName(Block); }),
                   " -> ");
    New.Notes.push_back({Read, Text});
  }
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
  for (unsigned Use : Cause.Reads)
    if (!is_contained(Read, Fx.registerOf(Fx[Use])))
      Read.push_back(Fx.registerOf(Fx[Use]));
  return Read;
}

Register RuleContext::registerOf(const Fault &Cause) const {
  return Regs.narrowest(Cause.Units, registersRead(Cause));
}

std::string RuleContext::blockName(unsigned Block) const {
  return formatted("bb.{}", Fx.blockId(Block));
}

std::vector<Finding> checkFunction(const MachineFunction &MF,
                                   const CheckOptions &Options) {
  if (!MF.getRegInfo().tracksLiveness())
    return {};
  Provenance InMemory;
  Liveness Facts(MF, InMemory);
  return RuleContext(Facts, {Options}).run();
}

const MachineInstr *instructionAt(const MachineFunction &MF, Site Where) {
  unsigned Index = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (!isAnnotation(MI) && Index++ == Where.Instr)
        return &MI;
  return nullptr;
}

} // namespace mirfix
