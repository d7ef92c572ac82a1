// From changed reads to the instructions that destroyed their values.
//
// A value comes to a read along a chain of cells. The new chain and the old one
// are followed back from the read for as long as they use the same cells. Who
// wrote the last of those is the culprit, if the expected value ever was there.
// If not, the read itself looks in the wrong place.

#pragma once

#include "values/Judge.h"

#include <map>

namespace mirfix {

/// A cell that a value passes through, and who put it there.
struct Link {
  CellIndex Cell;
  InstrIndex Writer = {}; ///< None at the entry.
  CellIndex CopiedFrom = {};
  bool IsStray = false;
};

/// From \p Cell, which holds \p Value, back to the producer \p Leaf.
SmallVector<Link, 4> chainOf(const Snapshot &In, CellIndex Cell,
                             NodeIndex Value, NodeIndex Leaf);

std::optional<InstrIndex> strayStoreIn(ArrayRef<Link> Chain);

struct Change {
  std::optional<InstrIndex> Culprit;
  SmallVector<UnitIndex, 2>
      Units; ///< That it overwrites, or else that are read.
  SmallVector<Site, 1> Reads;
  /// The producers for the first read, before the pass and after it.
  NodeIndex Was, Is;
  bool IsDeleted;
  /// A store to a variable that hits a slot. The program may be at fault.
  std::optional<InstrIndex> StrayStore;
};

class CauseFinder {
public:
  explicit CauseFinder(Equivalence &Same) : Same(Same) {}

  void add(const ReadPair &Reads, const Verdict &Given);
  std::vector<Change> take() { return std::move(Changes); }

private:
  bool everHolds(CellIndex Cell, NodeIndex Old);

  Equivalence &Same;
  std::vector<Change> Changes;
  std::map<std::pair<InstrIndex, NodeIndex>, size_t> ByCause;
  std::map<Site, size_t> ByRead;
  std::vector<std::pair<CellIndex, NodeIndex>> Contents;
};

} // namespace mirfix
