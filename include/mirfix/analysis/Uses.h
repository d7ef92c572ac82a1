// Judges one operand's use: whether it is wrong, and how badly.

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
  };

  Kind Is = Fine;
  SmallVector<unsigned, 4> Uses; ///< The events concerned, one per unit.
  std::optional<unsigned> Culprit;
  bool InPart = false; ///< Other units of the operand have a value.
};

/// \p Begin is the first event of the operand.
Verdict judgeUse(Liveness &Facts, unsigned Begin);

/// Whether the operand is a result that `signext` or `zeroext` extends.
bool isExtendedResult(const Effects &Fx, const Event &Use);

} // namespace mirfix
