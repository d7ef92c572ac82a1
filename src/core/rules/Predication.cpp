// Predicated defs, which LLVM takes for full defs although the old value may
// survive them.

#include "rules/RuleContext.h"

using namespace llvm;

namespace mirfix {

/// Whether an instruction that always runs reads the unit before the next def.
/// Another predicated def may be the complement, so it ends the search.
static std::optional<Site> unconditionalReader(RuleContext &C, EventIndex Def) {
  UnitIndex Unit = C.Fx[Def].Unit;
  Point After{C.Fx.blockOf(Def), Def + 1};
  for (EventIndex Index : C.Facts.histories().after(Unit, After)) {
    const Event &E = C.Fx[Index];
    if (E.Does == Event::Read && !C.Fx.facts(E).RunsIf)
      return C.Fx.siteOf(E);
    if (!E.isUse())
      return std::nullopt;
  }
  if (C.Facts.isNeeded(Unit, After))
    return C.Fx.siteOf(After.Block);
  return std::nullopt;
}

/// The def whose value is still there, unless a kill has given it up.
static std::optional<EventIndex> oldValue(RuleContext &C, EventIndex Def) {
  const Event &E = C.Fx[Def];
  Point Before{C.Fx.blockOf(Def), C.Fx.facts(E).Position};
  std::vector<Producer> Sources = C.Facts.producers(E.Unit, Before);
  erase_if(Sources, std::mem_fn(&Producer::BehindPredicate));
  bool IsThere = all_of(Sources, [&](const Producer &Each) {
    return !Each.Killed && Each.Def && C.Fx[*Each.Def].Does == Event::Write &&
           !C.Fx.facts(C.Fx[*Each.Def]).IsCall;
  });
  return IsThere && !Sources.empty() ? Sources.front().Def : std::nullopt;
}

/// Whether its own instruction reads the register, or another member of its
/// bundle may write it instead.
static bool accountsForOldValue(RuleContext &C, const Event &Def) {
  return any_of(C.step(Def.Instr).members(),
                [&](const Event &E) {
                  if (E.Does == Event::Clobber)
                    return C.Fx.clobbered(E).contains(Def.Unit);
                  return C.Regs.contains(Def.Reg, E.Unit) &&
                         E.Instr != Def.Instr && E.isDef();
                }) ||
         C.Fx.instr(Def).readsRegister(Def.Reg, &C.Regs.registerInfo());
}

/// The implicit use is there, but an earlier block has given the value up.
static void checkOldValues(RuleContext &C) {
  for (const Fault &Each : C.faults(Fault::OldValue)) {
    const Event &Use = C.Fx[Each.Reads.front()];
    ArrayRef<EventIndex> Later =
        C.Facts.histories().after(Use.Unit, C.Fx.before(Each.Reads.front()));
    const EventIndex *Def =
        find_if(Later, [&](EventIndex Index) { return C.Fx[Index].isDef(); });
    if (Def == Later.end() || !unconditionalReader(C, *Def))
      continue;
    Finding &New = C.report(C.Fx.siteOf(Use), Each);
    New.Message = formatted("this predicated def may keep the old value of {}, "
                            "which is not live on every way here",
                            New.Register);
    for (EventIndex Flag : Each.Found.Flags)
      New.Notes.push_back({C.Fx.siteOf(C.Fx[Flag]), "this flag ends its life"});
    C.offerRepair(New, Each);
  }
}

static void checkPredicatedDef(RuleContext &C) {
  checkOldValues(C);
  const Event *Reported = nullptr;
  for (EventIndex Index : C.Fx.events().indices()) {
    const Event &E = C.Fx[Index];
    if (E.Does != Event::Write || E.Dead || C.Regs.isVirtual(E.Unit) ||
        (Reported && Reported->hasSameOperand(E)) || !C.Fx.facts(E).RunsIf ||
        C.Fx.facts(E).IsCall || accountsForOldValue(C, E))
      continue;
    std::optional<Site> Reader = unconditionalReader(C, Index);
    std::optional<EventIndex> Old = Reader ? oldValue(C, Index) : std::nullopt;
    if (!Old)
      continue;

    Reported = &E;
    Finding &New = C.report(C.Fx.siteOf(E), E.Reg);
    New.Message = formatted("this predicated def hides the old value of {}, "
                            "which is still needed",
                            New.Register);
    New.Notes.push_back(
        {C.Fx.siteOf(C.Fx[*Old]), "the old value is defined here"});
    if (Reader->Instr != Site::None)
      New.Notes.push_back({*Reader, "read here"});
    Edit Use = edits::addImplicit(C.Fx.siteOf(E.Instr), C.Regs, E.Reg,
                                  /*IsDef=*/false);
    C.offer(New, formatted("add '{}'", Use.Text), {Use});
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
deleted. Across a branch mirfix cannot tell whether the reader runs only when
this def does, so the rule is pedantic. The repair adds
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
