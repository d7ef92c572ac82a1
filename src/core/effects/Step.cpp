#include "effects/Step.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace mirfix {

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
  if (Fx.step(Head).size() > 1)
    for (Event &E : Members)
      if (E.isUse() && E.Role != Event::CalleeSaved)
        E.From = sourceOf(E);
}

void Step::addDef(const Event &New) {
  if (!Slots[New.Unit]) {
    Defs.push_back({New, New.Instr});
    Slots[New.Unit] = Defs.size();
    return;
  }
  // The unit is live if any def says so. An instruction's first operand
  // outranks its added ones; a later member outranks an earlier one.
  Event &Last = Defs[Slots[New.Unit] - 1].Last;
  bool Dead = Last.Dead && New.Dead;
  if (Last.Instr == New.Instr
          ? New.Does == Event::Write && Last.Does != Event::Write
          : New.Does != Event::PassThrough)
    Last = New;
  Last.Dead = Dead;
}

const Event *Step::lastDef(UnitIndex Unit) const {
  const Def *Own = defOf(Unit);
  auto Destroys = [&](const Event &E) {
    return E.Does == Event::Clobber && E.Instr > Own->Last.Instr &&
           Fx.clobbered(E).contains(Unit);
  };
  return !Own || any_of(Members, Destroys) ? nullptr : &Own->Last;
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
  if (!Parallel)
    return ByEarlier ? Event::Inside : Event::Outside;
  bool ByOther = ByEarlier || Written->Last.Instr != Use.Instr;
  if (Use.Internal)
    return ByOther ? Event::Inside : Event::Outside;
  // A call or a return sees the writes of its own packet, but LLVM marks that
  // only if one earlier member defines the whole register.
  if (ByOther && passesControl(Fx.instr(Use)))
    return isWrittenWholeBefore(Use) ? Event::Inside : Event::Unmarkable;
  return ByEarlier ? Event::Ambiguous : Event::Outside;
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
    if (Each.Last.Instr >= LastCall)
      Into.push_back(Each.Last);
}

} // namespace mirfix
