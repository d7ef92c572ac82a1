#include "check/Checker.h"

#include "check/Identity.h"

using namespace llvm;

namespace mirfix {

static std::string opcodeAt(const Effects &Fx, const Finding &Found) {
  Site Anchor = anchorOf(Found);
  return Anchor.Instr == Site::None
             ? ""
             : opcodeName(Fx.instr(InstrIndex(Anchor.Instr))).str();
}

static void findCounterparts(const values::Comparison &AcrossPass,
                             Finding &Found) {
  auto Add = [&](Site Where) {
    if (std::optional<Site> Old = AcrossPass.counterpart(Where))
      Found.Counterparts.push_back(*Old);
  };
  Add(Found.Where);
  for (const Note &Each : Found.Notes) {
    if (Each.InEarlierDump)
      Found.Counterparts.push_back(Each.Where);
    else
      Add(Each.Where);
  }
}

/// Physical registers no longer say which lanes are undefined.
static void inheritUndefinedLanes(const Effects &Fx,
                                  const values::Comparison &AcrossPass,
                                  WideReads &Now) {
  const auto &Readers = AcrossPass.Before.Wide.readersOfUndefinedLanes();
  if (Readers.empty())
    return;
  auto IsPhysical = [](const MachineOperand &MO) {
    return MO.getReg().isPhysical();
  };
  for (InstrIndex Instr : Fx.instrs())
    if (any_of(Fx.instr(Instr).all_uses(), IsPhysical))
      if (std::optional<Site> Old = AcrossPass.counterpart(Fx.siteOf(Instr));
          Old && Readers.contains(InstrIndex(Old->Instr)))
        Now.addReaderOfUndefinedLanes(Instr);
}

values::Program Checker::programOf(Analyses &Facts) const {
  return {Facts.effects(), Facts.declared(), Options.Meanings};
}

CheckResult Checker::run(Analyses &Facts, const values::Program *Before) const {
  const Effects &Fx = Facts.effects();
  CheckResult Result;
  if (!Fx.function().getRegInfo().tracksLiveness())
    return Result;
  // A disabled rule still runs, so that no other reports its faults. Only the
  // comparison is left out: it would hide faults that are there all the same.
  bool Compares = Before && isEnabled(ChangedProducer, Options);
  std::optional<values::Comparison> AcrossPass;
  if (Before) {
    Result.Reads = AcrossPass
                       .emplace(*Before, Result.Now.emplace(programOf(Facts)),
                                Options.Thorough)
                       .counts();
    inheritUndefinedLanes(Fx, *AcrossPass, Result.Now->Wide);
  }

  RuleContext Context(Facts, Options, Compares ? &*AcrossPass : nullptr,
                      Before ? &Result.Now->Wide : nullptr,
                      findLostCallersValues(Fx));
  for (const Rule *Each : allRules())
    if (Each->Level != Severity::Pedantic || Options.Pedantic)
      Context.run(*Each);

  std::vector<Finding> &Findings = Result.Findings = Context.takeFindings();
  Result.Unchecked = std::move(Context.Unchecked);
  erase_if(Findings, [&](const Finding &Each) {
    return !isEnabled(*findRule(Each.Rule), Options);
  });
  for (Finding &Each : Findings) {
    Each.Level = Options.Strict || Each.Level == Severity::Error
                     ? Severity::Error
                     : Severity::Warning;
    Each.Opcode = opcodeAt(Facts.effects(), Each);
    if (AcrossPass)
      findCounterparts(*AcrossPass, Each);
  }
  auto Position = [](const Finding &Each) {
    // None is the largest, and a block's head comes before its instructions.
    return std::tuple(Each.Where.Block, Each.Where.Instr + 1,
                      Each.Where.Operand + 1);
  };
  stable_sort(Findings, [&](const Finding &A, const Finding &B) {
    return Position(A) < Position(B);
  });
  return Result;
}

} // namespace mirfix
