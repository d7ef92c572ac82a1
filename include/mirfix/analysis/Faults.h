// From broken uses to their causes. Each cause becomes one Fault, however many
// reads suffer from it. The value analysis decides what kind it is.

#pragma once

#include "mirfix/analysis/Liveness.h"

namespace mirfix {

/// What must change so that a value, or a placeholder, reaches a read.
struct Breaks {
  /// Kills and dead defs, as events.
  SmallVector<unsigned, 2> Flags;
  /// Blocks that do not list a unit.
  std::map<unsigned, UnitList> Unlisted;
  /// The latest places for a placeholder, on paths that have no value.
  std::map<Point, UnitList> Gaps;
  /// A path lacks a value and has no place for one.
  bool Unfillable = false;
};

struct Fault {
  enum Kind {
    Killed,
    Dead,
    Unlisted,
    Unwritten,
    Clobbered,
    Unrestored,      ///< A return hands back something else than was saved.
    Unextended,      ///< The upper bits of an extended result are undefined.
    NotInternal,     ///< A read that only its own bundle feeds.
    EmptyMention,    ///< Bookkeeping with nothing behind it.
    Partial,         ///< Legal with sub-register liveness: a part is missing.
    PartlyClobbered, ///< The same, and a call destroyed that part.
    OldValue, ///< Flags cut off the value that a predicated def may keep.
  };

  Kind Cause;
  UnitList Units;
  SmallVector<unsigned, 2> Reads; ///< As events, the nearest first.
  Breaks Mend;
  std::optional<unsigned> Culprit;  ///< The clobber, or the wrong def.
  std::optional<unsigned> Producer; ///< A def of the value.
  std::vector<unsigned> Path;       ///< Blocks, from the cause to the read.
  bool InPart = false;              ///< The rest of the register has a value.
  bool OnEdge = false;              ///< The read's own block has all it needs.
};

struct FaultOptions {
  bool Pedantic = false;
  bool FillClobbers = false; ///< Also find the gaps that clobbers leave.
};

std::vector<Fault> findFaults(Liveness &Facts, FaultOptions Options);

} // namespace mirfix
