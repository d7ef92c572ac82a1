#include "effects/Step.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace mirfix {

/// No real bundle has more for one unit, and this keeps a long one linear.
constexpr size_t MaxWriters = 32;

Step::Step(const Effects &Fx)
    : Fx(Fx), Parallel(Fx.units().conventions().hasParallelBundles()),
      Slots(Fx.numUnits()) {}

void Step::read(InstrIndex Head) {
  assert(Fx.headOf(Head) == Head);
  if (std::exchange(Current, Head) == Head)
    return;
  for (const Def &Each : Defs)
    Slots[Each.Last.Unit] = 0;
  Defs.clear();
  Members.clear();
  Header.clear();
  LastCall = Head;
  for (InstrIndex Instr : Fx.step(Head))
    readOperands(Fx, Instr,
                 Instr == Head && Fx.instr(Head).isBundle() ? Header : Members);
  for (const Event &E : Members) {
    if (E.isDef())
      addDef(E);
    else if (E.Does == Event::Clobber)
      LastCall = E.Instr;
  }
  if (Fx.step(Head).size() == 1)
    return;
  for (Event &E : Members) {
    if (E.isUse() && E.Role != Event::CalleeSaved)
      E.From = sourceOf(E);
    if (E.From == Event::Inside || E.From == Event::Unmarkable) {
      Event &Last = Defs[Slots[E.Unit] - 1].Last;
      Last.ReadInBundle |= Parallel || Last.Instr < E.Instr;
    }
  }
}

void Step::addDef(const Event &New) {
  if (!Slots[New.Unit]) {
    Defs.push_back({New, New.Instr, {&New}});
    Slots[New.Unit] = Defs.size();
    return;
  }
  // The unit is live if any def says so that no later one replaces. An
  // instruction's first operand outranks its added ones; a later member
  // outranks an earlier one.
  Def &UnitDef = Defs[Slots[New.Unit] - 1];
  Event &Last = UnitDef.Last;
  bool Conditional = Last.Conditional && New.Conditional &&
                     !Fx.facts(Last).RunsIf.excludes(Fx.facts(New).RunsIf);
  UnitDef.All.push_back(&New);
  bool Replaces = Last.Instr != New.Instr && New.replacesValue() &&
                  (!Parallel || Fx.facts(New).IsCall || New.Conditional);
  bool Dead = New.Dead && (Last.Dead || Replaces);
  if (Last.Instr == New.Instr
          ? New.Does == Event::Write && Last.Does != Event::Write
          : New.Does != Event::PassThrough)
    Last = New;
  Last.Dead = Dead;
  Last.Conditional = Conditional;
}

const Event *Step::lastDef(UnitIndex Unit) const {
  const Def *UnitDef = defOf(Unit);
  auto Destroys = [&](const Event &E) {
    return E.Does == Event::Clobber && E.Instr > UnitDef->Last.Instr &&
           Fx.clobbered(E).contains(Unit);
  };
  return !UnitDef || any_of(Members, Destroys) ? nullptr : &UnitDef->Last;
}

bool Step::isWrittenWholeBefore(const Event &Use) const {
  return any_of(Members, [&](const Event &E) {
    return E.isDef() && E.Instr < Use.Instr &&
           (E.Reg == Use.Reg ||
            (E.Reg.isPhysical() && Use.Reg.isPhysical() &&
             Fx.units().registerInfo().isSubRegister(E.Reg, Use.Reg)));
  });
}

Event::Source Step::sourceOf(const Event &Use) const {
  const Def *Written = defOf(Use.Unit);
  if (!Written)
    return Event::Outside;
  bool ByEarlier = Written->FirstWriter < Use.Instr;
  if (!Parallel && !ByEarlier)
    return Event::Outside;
  if (!Parallel)
    return Use.Internal || Use.Does != Event::Read ? Event::Inside
                                                   : sourceOfRead(Use);
  bool ByOther = ByEarlier || Written->Last.Instr != Use.Instr;
  if (Use.Internal)
    return ByOther ? Event::Inside : Event::Outside;
  // A call or a return sees the writes of its own packet, but LLVM marks that
  // only if one earlier member defines the whole register.
  if (ByOther && passesControl(Fx.instr(Use)))
    return isWrittenWholeBefore(Use) ? Event::Inside : Event::Unmarkable;
  if (!ByEarlier)
    return Event::Outside;
  return Use.Does == Event::Read ? sourceOfRead(Use) : Event::Inside;
}

/// An earlier member writes the unit, and the read is not marked internal.
Event::Source Step::sourceOfRead(const Event &Read) const {
  Condition ReadRunsIf = Fx.facts(Read).RunsIf, Last;
  Event::Source Result = Event::Beside;
  ArrayRef<const Event *> All = defOf(Read.Unit)->All;
  ArrayRef<const Event *> Earlier(All.begin(),
                                  partition_point(All, [&](const Event *Write) {
                                    return Write->Instr < Read.Instr;
                                  }));
  for (const Event *Write : Earlier.take_back(MaxWriters)) {
    Condition Theirs = Fx.facts(*Write).RunsIf;
    if (ReadRunsIf.excludes(Theirs) || Fx.facts(*Write).Leaves)
      continue;
    std::optional<bool> TakesNew =
        !Parallel
            ? true
            : Fx.units().conventions().takesNewValue(
                  Fx.instr(Read).getOperand(Read.Operand), Fx.instr(*Write));
    if (!TakesNew)
      return Event::Ambiguous;
    if (*TakesNew &&
        (Parallel || ReadRunsIf.implies(Theirs) || Theirs.excludes(Last)))
      return Event::Inside;
    Result = *TakesNew ? Event::Sometimes : Result;
    Last = Theirs;
  }
  return Result;
}

/// Whether a kill ends the life of a unit that the step also defines. A
/// return's defs do not reach the fall-through, and in an IT block a kill may
/// follow the last def.
bool Step::survivesDefs(const Event &Kill) const {
  if (Fx.instr(Kill).isBundle())
    return any_of(Members, [&](const Event &E) {
      return E.Does == Event::Kill && E.Unit == Kill.Unit && !E.Internal &&
             survivesDefs(E);
    });
  return all_of(reverse(defOf(Kill.Unit)->All), [&](const Event *Def) {
    return Def->Instr != Kill.Instr &&
           (Fx.facts(*Def).Leaves || (!Parallel && Def->Instr < Kill.Instr));
  });
}

void Step::appendUses(std::vector<Event> &Into) const {
  size_t First = Into.size();
  for (Event Use : Members) {
    if (!Use.isUse() || (Use.Internal && Use.From == Event::Inside) ||
        (Use.Role == Event::CalleeSaved && defOf(Use.Unit)))
      continue;
    // LLVM's verifier still wants it live before the bundle.
    if (Use.From == Event::Inside || Use.From == Event::Unmarkable)
      Use.Does = Event::Bookkeeping;
    Into.push_back(Use);
  }
  if (Header.empty())
    return;
  SmallDenseSet<UnitIndex, 16> Used;
  for (const Event &Use : drop_begin(Into, First))
    Used.insert(Use.Unit);
  for (const Event &Use : Header)
    if (Use.isUse() && !Use.Internal &&
        none_of(Fx.units().of(Use.Reg),
                [&](UnitIndex Unit) { return Used.contains(Unit); }))
      Into.push_back(Use);
}

/// The members speak for themselves. The header counts where LLVM's verifier
/// believes it: its kills, its dead defs, and uses that no member has.
void Step::appendEffect(std::vector<Event> &Into) const {
  appendUses(Into);
  for (const Event &E : concat<const Event>(Members, Header))
    if (E.Does == Event::Kill && !E.Internal && !defOf(E.Unit))
      Into.push_back(E);
  // A call clobbers what earlier members of its bundle wrote for it.
  for (const Def &Each : Defs)
    if (Each.Last.Instr < LastCall)
      Into.push_back(Each.Last);
  for (const Event &E : Header)
    if (E.Dead && !defOf(E.Unit))
      Into.push_back(E);
  for (const Event &E : Members)
    if (E.Does == Event::Clobber)
      Into.push_back(E);
  for (const Def &Each : Defs)
    if (Each.Last.Instr >= LastCall && Each.Last.Dead)
      Into.push_back(Each.Last);
  for (const Def &Each : Defs)
    if (Each.Last.Instr >= LastCall && !Each.Last.Dead)
      Into.push_back(Each.Last);
  for (const Event &E : concat<const Event>(Members, Header))
    if (E.Does == Event::Kill && defOf(E.Unit) && survivesDefs(E))
      Into.push_back(E);
}

} // namespace mirfix
