#include "rules/Inference.h"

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

  std::vector<Edit> Edits{{Edit::SetProperty, {}, "tracksRegLiveness: true"}};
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
        Edits.push_back({Edit::AddLiveIn, Fx.siteOf(Block), Regs.name(Reg)});
  }
  return Edits;
}

} // namespace mirfix
