// Judges each operand's use: whether it is wrong, and how badly.

#pragma once

#include "mirfix/analysis/Liveness.h"

namespace mirfix {

struct Verdict {
  enum Kind {
    Fine,
    NotInternal,
    Unrestored,
    Unextended,
    Read,         ///< A real read that misses what it needs.
    Mention,      ///< Bookkeeping that fails, for a value that matters.
    EmptyMention, ///< Bookkeeping that fails, for nothing.
    PartialRead,  ///< Legal with sub-register liveness.
    OldValue,     ///< An edge cuts off what a predicated def may keep.
  };

  Kind Is = Fine;
  SmallVector<unsigned, 4> Uses; ///< The events concerned, one per unit.
  std::optional<unsigned> Culprit;
  bool InPart = false; ///< Other units of the operand have a value.
};

/// All that are not fine, in reverse post-order.
std::vector<Verdict> judgeUses(Liveness &Facts);

} // namespace mirfix
