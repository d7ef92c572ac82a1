#include "rules/Inference.h"

#include "rules/Edits.h"

using namespace llvm;

namespace mirfix {

std::vector<Edit> inferLiveness(Analyses &Facts) {
  const Effects &Fx = Facts.effects();
  const Units &Regs = Facts.units();
  bool NamesArguments = !Fx.function().getRegInfo().livein_empty();
  Liveness Reads(Fx, nullptr, Liveness::PhysicalOnly);

  // A list should name registers as the code does, not as tuples.
  SmallVector<Register> Named;
  for (const Event &E : Fx.events())
    if (E.Does == Event::Read && !Regs.isVirtual(E.Unit))
      Named.push_back(E.Reg);
  sort(Named);
  Named.erase(llvm::unique(Named), Named.end());

  std::vector<Edit> Edits{edits::setProperty(Edit::TracksRegLiveness, true)};
  for (BlockIndex Block : Fx.blocks()) {
    UnitList Missing;
    for (UnitIndex Unit : Reads.liveIn(Block).list()) {
      Contents Held = Facts.definedness().at(Unit, Fx.top(Block));
      if (!Fx.isListed(Block, Unit) &&
          (Held.exists() || (Held.Unwritten && !NamesArguments)))
        Missing.push_back(Unit);
    }
    if (!Missing.empty())
      for (Register Reg : Regs.cover(Missing, Named))
        Edits.push_back(edits::addLiveIn(Fx.siteOf(Block), Regs, Reg));
  }
  return Edits;
}

} // namespace mirfix
