// All the defs and clobbers that reach a point: a search backward that ends at
// each one, unless it is predicated and may not have run. It keeps nothing
// between questions, so it is for the few uses that are in doubt.

#pragma once

#include "dataflow/Histories.h"

#include <optional>

namespace mirfix {

struct Producer {
  std::optional<EventIndex> Def; ///< None: the top of the function.
  bool Supplied = false;         ///< At the top: whether it arrives there.
  bool Killed = false;           ///< A kill lies between.
  bool BehindPredicate = false;  ///< A predicated def lies between.
};

/// \p Given is known to hold at \p At.
std::vector<Producer> findProducers(Histories &History, UnitIndex Unit,
                                    Point At, Condition Given = {});

} // namespace mirfix
