// Predicated defs, which LLVM takes for full defs although the old value may
// survive them.

#include "mirfix/rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

/// Whether an instruction that always runs reads the unit before the next def.
/// Another predicated def may be the complement, so it ends the search.
static std::optional<Site> unconditionalReader(RuleContext &C, unsigned Def) {
  unsigned Unit = C.Fx[Def].Unit;
  Point After{C.Fx.before(Def).Block, Def + 1};
  for (unsigned Index : C.Facts.histories().after(Unit, After)) {
    const Event &E = C.Fx[Index];
    if (E.Does == Event::Read && !isPredicated(C.Fx.instr(E)))
      return C.Fx.siteOf(E);
    if (!E.isUse())
      return std::nullopt;
  }
  if (C.Facts.need().isNeeded(Unit, After, C.Facts.histories()))
    return Site{After.Block};
  return std::nullopt;
}

/// The def whose value is still there, unless a kill has given it up.
static std::optional<unsigned> oldValue(RuleContext &C, unsigned Def) {
  const Event &E = C.Fx[Def];
  Point Before{C.Fx.before(Def).Block, C.Fx.positionOf(E.Instr)};
  std::vector<Producer> Sources = C.Facts.values().producers(E.Unit, Before);
  erase_if(Sources, std::mem_fn(&Producer::BehindPredicate));
  bool IsThere = all_of(Sources, [&](const Producer &Each) {
    return !Each.Killed && Each.Event &&
           C.Fx[*Each.Event].Does == Event::Write &&
           !C.Fx.instr(C.Fx[*Each.Event]).isCall(MachineInstr::IgnoreBundle);
  });
  return IsThere && !Sources.empty() ? Sources.front().Event : std::nullopt;
}

static bool sharesBundleWithOtherDef(RuleContext &C, const Event &Def) {
  auto [First, End] = C.Fx.step(Def.Instr);
  for (unsigned Member = First; Member != End; ++Member)
    if (Member != Def.Instr && !C.Fx.instr(Member).isBundle() &&
        C.Fx.instr(Member).modifiesRegister(C.Fx.registerOf(Def),
                                            &C.Regs.registerInfo()))
      return true;
  return false;
}

/// The implicit use is there, but an earlier block has given the value up.
static void checkOldValues(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::OldValue)) {
    const Event &Use = C.Fx[Each.Reads.front()];
    ArrayRef<unsigned> Later =
        C.Facts.histories().after(Use.Unit, C.Fx.before(Each.Reads.front()));
    const unsigned *Def =
        find_if(Later, [&](unsigned Index) { return C.Fx[Index].isDef(); });
    if (Def == Later.end() || !unconditionalReader(C, *Def))
      continue;
    Finding &New = C.report(C.Fx.siteOf(Use), Each);
    New.Message = formatted("this predicated def may keep the old value of {}, "
                            "which is not live on every way here",
                            New.Register);
    for (unsigned Flag : Each.Mend.Flags)
      New.Notes.push_back({C.Fx.siteOf(C.Fx[Flag]), "this flag ends its life"});
    New.Fix = C.mend(Each);
  }
}

static void checkPredicatedDef(RuleContext &C) {
  checkOldValues(C);
  const Event *Reported = nullptr;
  for (auto [Index, E] : enumerate(C.Fx.events())) {
    const MachineInstr &MI = C.Fx.instr(E);
    if (E.Does != Event::Write || E.Dead || C.Regs.isVirtual(E.Unit) ||
        (Reported && Reported->hasSameOperand(E)) || !isPredicated(MI))
      continue;
    Register Reg = C.Fx.registerOf(E);
    if (MI.readsRegister(Reg, &C.Regs.registerInfo()) ||
        MI.isCall(MachineInstr::IgnoreBundle) || sharesBundleWithOtherDef(C, E))
      continue;
    std::optional<Site> Reader = unconditionalReader(C, Index);
    std::optional<unsigned> Old = Reader ? oldValue(C, Index) : std::nullopt;
    if (!Old)
      continue;

    Reported = &E;
    Finding &New = C.report(C.Fx.siteOf(E), Reg);
    New.Message = formatted("this predicated def hides the old value of {}, "
                            "which is still needed",
                            New.Register);
    New.Notes.push_back(
        {C.Fx.siteOf(C.Fx[*Old]), "the old value is defined here"});
    if (Reader->Instr != Site::None)
      New.Notes.push_back({*Reader, "read here"});
    std::string Use = "implicit " + New.Register;
    New.Fix = {Grade::Safe,
               formatted("add '{}'", Use),
               {{Edit::AddOperand, C.Fx.siteOf(E.Instr), Use}}};
    if (C.Fx[*Old].Dead) {
      C.clearFlag(C.Fx[*Old], New.Fix);
      New.Fix.Summary += "; remove 'dead'";
    }
  }
}

extern constexpr Rule PredicatedDef{
    .Name = "predicated-def",
    .Level = Severity::Pedantic,
    .Repair = Grade::Safe,
    .Summary = "a predicated def hides an old value that is still needed",
    .Explanation =
        R"(If the predicate is false, the register keeps its old value, and only an
implicit use tells LLVM so. Without it the earlier def looks dead and may be
deleted. mirfix does not compare predicates, so it cannot tell whether the
reader runs only when this def does, and the rule is pedantic. The repair adds
the implicit use and clears a dead flag on the earlier def. Where the use is
there and an earlier block has given the value up, it mends that instead.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  liveins: $cpsr
  dead $r0 = MOVi 10, 14, $noreg, $noreg
  $r0 = MOVi 20, 0, killed $cpsr, $noreg
  BX_RET 14, $noreg, implicit $r0)",
                .Right = R"(bb.0:
  liveins: $cpsr
  $r0 = MOVi 10, 14, $noreg, $noreg
  $r0 = MOVi 20, 0, killed $cpsr, $noreg, implicit $r0
  BX_RET 14, $noreg, implicit $r0)"},
    .Check = checkPredicatedDef};

} // namespace mirfix
