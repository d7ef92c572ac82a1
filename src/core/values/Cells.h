// The cells of one function: a word of each physical register, of each virtual
// one that it names, and of each slot.

#pragma once

#include "effects/Words.h"
#include "values/Flow.h"
#include "values/Frame.h"
#include "values/Snapshot.h"

namespace mirfix {

struct CellAt {
  CellIndex Cell;
  unsigned Offset; ///< In bytes.
};
using CellList = SmallVector<CellAt, 4>;

class CellTable {
public:
  CellTable(const Effects &Fx, Flow &State,
            IndexedVector<CellIndex, CellFacts> &Facts);

  CellList of(const Place &Where);
  CellList of(const MachineOperand &MO) {
    return of(Place{MO.getReg(), MO.getSubReg()});
  }
  /// \p AtEntry is what it holds until it is first written.
  CellIndex of(Address Slot, Node::Kind AtEntry);

  bool isReserved(CellIndex Cell) const {
    return !Facts[Cell].IsVirtual && !Fx.units().isTracked(Facts[Cell].Unit);
  }
  /// Those of the registers that the function names or must preserve.
  ArrayRef<CellIndex> physical() const { return InUse; }
  const std::map<Address, CellIndex> &frame() const { return Slots; }

private:
  const Effects &Fx;
  WordLayout Layout;
  Flow &State;
  IndexedVector<CellIndex, CellFacts> &Facts;
  std::vector<CellIndex> ByWord, InUse, FirstOfVirtual;
  std::map<Address, CellIndex> Slots;
};

} // namespace mirfix
