#include "mirfix/rules/Inference.h"

using namespace llvm;

namespace mirfix {

std::vector<Edit> inferLiveness(Liveness &Facts) {
  const Effects &Fx = Facts.effects();
  const Units &Regs = Facts.units();
  bool NamesArguments = !Fx.function().getRegInfo().livein_empty();
  Need Reads(Fx, nullptr, Need::PhysicalOnly);

  // A list should name registers as the code does, not as tuples.
  SmallVector<Register> Named;
  for (const Event &E : Fx.events())
    if (E.Does == Event::Read && !Regs.isVirtual(E.Unit))
      Named.push_back(Fx.registerOf(E));
  sort(Named);
  Named.erase(llvm::unique(Named), Named.end());

  std::vector<Edit> Edits{{Edit::SetProperty, {}, "tracksRegLiveness: true"}};
  for (auto [Index, Block] : enumerate(Fx.blocks())) {
    UnitList Missing;
    for (unsigned Unit : Reads.liveIn(Index)) {
      Value Held = Facts.values().at(Unit, {unsigned(Index), Block.Begin});
      if (!Block.Listed.test(Unit) &&
          (Held.exists() || (Held.Unwritten && !NamesArguments)))
        Missing.push_back(Unit);
    }
    if (!Missing.empty())
      for (Register Reg : Regs.cover(Missing, Named))
        Edits.push_back({Edit::AddLiveIn, {unsigned(Index)}, Regs.name(Reg)});
  }
  return Edits;
}

} // namespace mirfix
