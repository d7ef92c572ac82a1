// The caller's registers, from one snapshot alone: at every return and tail
// call, the return address and each callee-saved register must hold what they
// held at the entry.
//
// Limits: a restore that was not followed is taken on trust. So is any def in
// the epilogue, and a load into a register that was saved.

#pragma once

#include "values/Snapshot.h"

namespace mirfix {

struct LostForCaller {
  Register Reg;
  /// The last to write the register; none if it never gets the value at all.
  std::optional<InstrIndex> Culprit;
  SmallVector<InstrIndex, 1> Returns;
  UnitList Units;
  bool IsSaved;
  std::optional<InstrIndex> StrayStore; ///< It overwrites the saved value.
};

/// One for each culprit and register.
std::vector<LostForCaller> findLostCallersValues(const Effects &Fx,
                                                 const Snapshot &Function);

/// Whether the function has its registers, and writes none of these units.
bool isLeftAlone(const Snapshot &Function, ArrayRef<UnitIndex> Units);

} // namespace mirfix
