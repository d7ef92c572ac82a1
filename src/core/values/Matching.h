// Pairs the operations of a function before and after a pass. Nothing marks an
// instruction across a pass, so they are paired by what they say.
//
//  1. Hashes of an operation with its inputs, deepest first, where they are
//     unique in the function. Those are the anchors.
//  2. Blocks that share anchors form a region; if the pass kept all edges, each
//     block is one. Layout counts for nothing, since passes permute blocks.
//  3. Within a region ever shallower hashes, down to the opcode and constants.
//     Look-alikes pair in order if there are as many on both sides. Before the
//     last level come those with the same inputs, which count as rewritten.
//  4. What is left are hunks: runs that lie beside the same pairs. There an
//     operation counts as rewritten into one that names the same registers, or
//     that stands in its place.
//
// Limits: any pair but an anchor is a guess. Whoever judges must allow for
// that.

#pragma once

#include "values/Snapshot.h"

namespace mirfix {

struct Pairing {
  OpIndex Partner;
  bool IsExact = false;  ///< Not rewritten.
  bool IsPlaced = false; ///< Its block surely corresponds to its partner's.
  unsigned Hunk = 0;     ///< The same on both sides, or zero.
};

struct Matching {
  Matching(const Snapshot &Before, const Snapshot &After);

  IndexedVector<OpIndex, Pairing> Old, New;
};

} // namespace mirfix
