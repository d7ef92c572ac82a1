#include "diagnose/KeptValues.h"

#include "effects/Operands.h"

using namespace llvm;

namespace mirfix {

bool areKeptLanesRead(Analyses &Facts, EventIndex Use) {
  const Effects &Fx = Facts.effects();
  LaneBitmask Kept = lanesOf(Fx, Fx[Use]);
  for (EventIndex Index :
       Facts.histories().after(Fx[Use].Unit, Fx.before(Use))) {
    const Event &E = Fx[Index];
    if (E.isUse() && E.Role != Event::KeptLanes &&
        (lanesOf(Fx, E) & Kept).any())
      return true;
    if (E.isDef())
      Kept &= E.Role == Event::FirstLanes ? LaneBitmask() : ~lanesOf(Fx, E);
    if (Kept.none() || E.endsLife())
      return false;
  }
  return true;
}

bool isOldValueRead(Analyses &Facts, EventIndex Start) {
  const EventGraph &G = Facts.effects();
  UnitIndex Unit = G[Start].Unit;
  Condition Skipped = G.facts(G[Start]).RunsIf.opposite();
  for (EventIndex Index : Facts.histories().after(Unit, G.after(Start))) {
    const Event &E = G[Index];
    Condition Predicate = G.facts(E).RunsIf;
    if (E.Does == Event::Read && !Predicate.excludes(Skipped))
      return true;
    if (E.changesValue() && (!E.Conditional || Predicate == Skipped))
      return false;
  }
  return Facts.isNeeded(Unit, G.bottom(G.blockOf(Start)));
}

} // namespace mirfix
