#include "mirfix/analysis/Histories.h"

#include <numeric>

using namespace llvm;

namespace mirfix {

Histories::Histories(const Effects &Fx)
    : Fx(Fx), Starts(Fx.units().size() + 2) {
  for (const Event &E : Fx.events())
    if (E.Does != Event::Clobber)
      ++Starts[E.Unit + 2];
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  ByUnit.resize(Starts.back());
  for (auto [Index, E] : enumerate(Fx.events())) {
    if (E.Does == Event::Clobber)
      Clobbers.push_back(Index);
    else
      ByUnit[Starts[E.Unit + 1]++] = Index;
  }
}

ArrayRef<unsigned> Histories::of(unsigned Unit) {
  ArrayRef<unsigned> Own =
      ArrayRef(ByUnit).slice(Starts[Unit], Starts[Unit + 1] - Starts[Unit]);
  if (Fx.units().isVirtual(Unit) || Clobbers.empty())
    return Own;
  auto [Known, IsNew] = WithClobbers.try_emplace(Unit);
  if (IsNew) {
    auto Hits = make_filter_range(Clobbers, [&](unsigned Index) {
      return Fx.clobbered(Fx[Index]).test(Unit);
    });
    std::merge(Own.begin(), Own.end(), Hits.begin(), Hits.end(),
               std::back_inserter(Known->second));
  }
  return Known->second;
}

} // namespace mirfix
