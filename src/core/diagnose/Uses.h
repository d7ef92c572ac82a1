// Whether a broken use is wrong, and in what way. The unit of judgement is the
// operand, since a register may be read although a part of it is missing.
//
// Facts: which of the operand's units are broken (Declared), and what each
// really holds (Definedness). The first question that fits decides:
//
//  1. It can only mean what its own bundle writes, and LLVM's verifier rejects
//     it: NotInternal.
//  2. It is an extended result without upper bits: Unextended. This is the one
//     use that is judged even if it is not broken.
//  3. A return hands it back to the caller: Unrestored, unless what reaches it
//     can be the caller's value, which makes it a BrokenRead.
//  4. It is a real read: BrokenRead. With sub-register liveness, only if on
//     some one path none of it arrives; otherwise PartialRead.
//  5. It is bookkeeping that the verifier rejects: BrokenBookkeeping if a value
//     that matters is there, and EmptyBookkeeping if not. But the old
//     value of a predicated def is a BrokenRead if a real read may get it.
//  6. It is the old value of a predicated def, and an edge cuts it off:
//     CutOldValue.
//
// Limits: it says nothing of causes, and one cause may break many uses.

#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

struct BadUse {
  enum UseKind {
    NotInternal,
    Unextended,
    Unrestored,
    BrokenRead,
    PartialRead,
    BrokenBookkeeping,
    EmptyBookkeeping,
    CutOldValue,
  };

  UseKind Kind;
  EventList Uses; ///< The events concerned, one per unit.
  std::optional<EventIndex> Culprit = {};
  bool InPart = false; ///< Other units of the operand have a value.
};

/// In reverse post-order.
std::vector<BadUse> findBadUses(Analyses &Facts);

} // namespace mirfix
