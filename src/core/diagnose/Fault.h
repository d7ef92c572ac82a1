// One cause of bad uses, and the reads that suffer from it.

#pragma once

#include "diagnose/Tracer.h"

namespace mirfix {

struct Fault {
  enum Kind {
    Killed,
    Dead,
    Unlisted,
    Unwritten,
    Clobbered,
    Unrestored,       ///< A return hands back something else than was saved.
    Unextended,       ///< The upper bits of an extended result are undefined.
    NotInternal,      ///< A read that only its own bundle feeds.
    EmptyBookkeeping, ///< Bookkeeping with nothing behind it.
    Partial,          ///< Legal with sub-register liveness: a part is missing.
    PartlyClobbered,  ///< The same, and a call destroyed that part.
    OldValue, ///< Flags cut off the value that a predicated def may keep.
  };

  Kind Cause;
  UnitList Units;
  EventList Reads; ///< One for each operand, the nearest first.
  Breaks Found;
  std::optional<EventIndex> Culprit;  ///< The clobber, or the wrong def.
  std::optional<EventIndex> Producer; ///< A def of the value.
  std::vector<BlockIndex> Path;       ///< From the cause to the read.
  bool InPart = false;                ///< The rest of the register has a value.
  bool NeedsEveryPart = false; ///< Its reader computes with the lost part.
  bool OnEdge = false;         ///< The read's own block has all it needs.

  void print(raw_ostream &Out, const EventGraph &G) const;
  void dump(const EventGraph &G) const { print(llvm::errs(), G); }
};

} // namespace mirfix
