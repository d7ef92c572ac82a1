// Which producers from before a pass are which after it.
//
// Two are the same if they are the same literal, the same entry value, results
// of paired operations, results in the same register of one hunk, or results of
// the same operation on overlapping inputs. The last covers rematerialisation,
// CSE, duplicated and merged blocks, and look-alikes that were paired
// crosswise.
//
// Limits: memory is no input, so two loads from one address are the same.
// Inputs are compared MostLevels deep, and beyond that are taken to agree.

#pragma once

#include "values/Matching.h"

namespace mirfix {

class Equivalence {
public:
  Equivalence(const Snapshot &Before, const Snapshot &After)
      : Before(Before), After(After), Pairs(Before, After) {}

  bool areSame(NodeIndex Old, NodeIndex New) { return areSame(Old, New, 0); }

  /// Whether the old producer is still there, and the new one was there before.
  bool survives(NodeIndex Old);
  bool existed(NodeIndex New);

  /// Old operations of the new one's shape, the most alike first, and not many.
  SmallVector<OpIndex> lookAlikes(OpIndex New);

  const Snapshot &Before, &After;
  const Matching Pairs;

private:
  using OpsByHash = std::vector<std::pair<uint64_t, OpIndex>>;

  bool areSame(NodeIndex Old, NodeIndex New, unsigned Level);
  bool isRewritten(const Node &Was, const Node &Is);
  bool areSameOperation(OpIndex Old, OpIndex New, unsigned Level);
  bool overlap(const WordRead &Old, const WordRead &New, unsigned Level);
  bool overwritesUnread(const Node &Is);
  static ArrayRef<std::pair<uint64_t, OpIndex>>
  find(const Snapshot &In, OpsByHash &Index, uint64_t Hash);

  llvm::DenseMap<std::pair<OpIndex, OpIndex>, bool> Known;
  OpsByHash OldByHash, NewByHash;
  std::optional<llvm::DenseSet<std::pair<unsigned, CellIndex>>> Unread;
  unsigned Steps = 0;
};

/// Whether \p IsWanted holds for a producer of the leaf's inputs, or of theirs,
/// up to \p Levels deep.
bool anyInput(const Snapshot &In, NodeIndex Leaf, unsigned Levels,
              llvm::function_ref<bool(NodeIndex)> IsWanted);

} // namespace mirfix
