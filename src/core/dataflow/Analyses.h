// One function's analyses. Those that a clean function does not need are made
// on first use.

#pragma once

#include "dataflow/Definedness.h"
#include "dataflow/Liveness.h"
#include "dataflow/Producers.h"

namespace mirfix {

class Analyses {
public:
  Analyses(const MachineFunction &MF, const Provenance &Origin)
      : Fx(MF, Origin), Claims(Fx) {}
  Analyses(const Analyses &) = delete;

  const Effects &effects() const { return Fx; }
  const Units &units() const { return Fx.units(); }
  const Declared &declared() const { return Claims; }

  Histories &histories() { return History ? *History : History.emplace(Fx); }
  Definedness &definedness() {
    return Defined ? *Defined : Defined.emplace(Fx, histories());
  }
  /// Of the physical units.
  const Liveness &liveness() {
    return Live ? *Live : Live.emplace(Fx, &Claims, Liveness::PhysicalOnly);
  }

  std::vector<Producer> producers(UnitIndex Unit, Point At,
                                  Condition Given = {}) {
    return findProducers(histories(), Unit, At, Given);
  }
  bool isNeeded(UnitIndex Unit, Point At) {
    return liveness().isNeeded(Unit, At, histories());
  }

private:
  Effects Fx;
  Declared Claims;
  std::optional<Histories> History;
  std::optional<Definedness> Defined;
  std::optional<Liveness> Live;
};

} // namespace mirfix
