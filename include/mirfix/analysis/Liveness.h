// One function's analyses. Those that a clean function does not need are made
// on first use.

#pragma once

#include "mirfix/analysis/Need.h"
#include "mirfix/analysis/Values.h"

namespace mirfix {

class Liveness {
public:
  Liveness(const MachineFunction &MF, const Provenance &Origin)
      : Fx(MF, Origin), Claims(Fx) {}
  Liveness(const Liveness &) = delete;

  const Effects &effects() const { return Fx; }
  const Units &units() const { return Fx.units(); }
  const Declared &declared() const { return Claims; }

  Histories &histories() { return History ? *History : History.emplace(Fx); }
  Values &values() { return Held ? *Held : Held.emplace(Fx, histories()); }
  /// Of the physical units.
  const Need &need() {
    return Needed ? *Needed : Needed.emplace(Fx, &Claims, Need::PhysicalOnly);
  }

private:
  Effects Fx;
  Declared Claims;
  std::optional<Histories> History;
  std::optional<Values> Held;
  std::optional<Need> Needed;
};

} // namespace mirfix
