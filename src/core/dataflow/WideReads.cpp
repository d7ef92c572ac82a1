#include "dataflow/WideReads.h"

#include "dataflow/Histories.h"
#include "effects/Operands.h"

#include <iterator>
#include <map>
#include <optional>

using namespace llvm;

namespace mirfix {

/// What an `undef` def of a part leaves undefined at a read, or at the end of
/// its block.
static LaneBitmask lanesLeftUndefined(Histories &History, const Effects &Fx,
                                      EventIndex FirstDef) {
  LaneBitmask Open = ~lanesWritten(Fx, Fx[FirstDef]), Result;
  for (EventIndex Index :
       History.after(Fx[FirstDef].Unit, Fx.after(FirstDef))) {
    const Event &E = Fx[Index];
    if (E.Role == Event::FirstLanes)
      return Result;
    if (E.isDef())
      Open &= ~lanesWritten(Fx, E);
    else if (E.Does == Event::Read)
      Result |= Open & lanesOf(Fx, E);
  }
  return Result | Open;
}

void WideReads::findReadersOfUndefinedLanes(const Effects &Fx) {
  std::optional<Histories> History;
  std::map<UnitIndex, LaneBitmask> Undefined;
  for (EventIndex Index : Fx.events().indices())
    if (const Event &E = Fx[Index];
        E.Role == Event::FirstLanes && E.Reg.isVirtual())
      Undefined[E.Unit] |= lanesLeftUndefined(
          History ? *History : History.emplace(Fx), Fx, Index);

  SmallVector<EventIndex> Work;
  for (auto [Unit, Lanes] : Undefined)
    for (EventIndex Use : History->of(Unit))
      if (Fx[Use].Does == Event::Read && (lanesOf(Fx, Fx[Use]) & Lanes).any())
        Work.push_back(Use);
  // A copy hands the lanes on, and is gone if both sides get one register.
  while (!Work.empty()) {
    const Event &Use = Fx[Work.pop_back_val()];
    const MachineInstr &MI = Fx.instr(Use);
    if (ReadersOfUndefined.insert(Use.Instr).second && MI.isCopy())
      for (UnitIndex Unit : Fx.units().of(MI.getOperand(0).getReg()))
        copy_if(Fx.isVirtual(Unit)
                    ? EventList(History->of(Unit))
                    : History->usesReached(Unit, Fx.afterStep(Use.Instr)),
                std::back_inserter(Work), [&](EventIndex Later) {
                  return Fx[Later].Does == Event::Read;
                });
  }
}

WideReads::WideReads(const Effects &Fx, const Declared &Claims) {
  if (!Fx.units().tracksSubRegisters())
    return;
  // The allocator's registers have nothing to do with those before it.
  if (any_of(Fx.events(), [](const Event &E) { return E.Reg.isVirtual(); })) {
    findReadersOfUndefinedLanes(Fx);
    return;
  }
  for (EventIndex Index : Fx.events().indices())
    if (const Event &E = Fx[Index];
        E.Does == Event::Read && E.Reg.isPhysical()) {
      Read.insert(E.Reg);
      if (Claims.isBroken(Index))
        Missed.insert(E.Unit);
    }
}

} // namespace mirfix
