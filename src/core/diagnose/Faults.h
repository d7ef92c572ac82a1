// From bad uses to their causes. Each cause becomes one Fault, however many
// reads suffer from it.
//
// A read whose unit is clobbered on some path belongs to that clobber, and is
// not traced. The others go to the Tracer, and what it finds is filed by cause:
//
//  - a flag: its operand. A header's copy of the flag goes with the member's.
//  - lists that lack the unit: the chain of neighbouring blocks.
//  - gaps: the block at which the listing of the unit begins, which is where
//    the lost def was. A virtual register without any def is one cause.
//
// Real reads go first, so that a cause goes to the read that needs it.
// Bookkeeping and partial reads then add only what is left. A part that has a
// value on every path counts as a real read, unless it is only moved around.
//
// Limits: two lost defs of one unit below the same block are one fault, and a
// def that was lost from several blocks may be several.

#pragma once

#include "dataflow/WideReads.h"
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

struct FaultOptions {
  bool Pedantic = false;
  bool FillClobbers = false;      ///< Also find the gaps that clobbers leave.
  bool MovesNeedAllLanes = false; ///< Even a spill or a copy needs every part.
  const WideReads *BeforePass = nullptr;
};

std::vector<Fault> findFaults(Analyses &Facts, FaultOptions Options);

} // namespace mirfix
