// What can be told about two functions without running them: which blocks the
// pass has left alone, and of which kinds of computation it has changed the
// number.

#pragma once

#include "values/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix::values {

class Changes {
public:
  Changes(const Program &Before, const Program &After);

  /// The reachable blocks of one of the two that the other does not have, with
  /// the same instructions and the same ways out.
  const IndexSet<BlockIndex> &blocksOf(const Program &Side) const {
    return &Side == &After ? NewBlocks : OldBlocks;
  }
  bool isEmpty() const { return NewBlocks.begin() == NewBlocks.end(); }
  bool hasChanged(uint64_t Kind) const { return Surplus.lookup(Kind >> 1); }
  /// Whether the blocks are in the same order, and have the same successors.
  bool keepsGraph() const { return KeepsGraph; }
  /// Whether it sets a constant, and in fewer places than before.
  bool dropsConstant(uint64_t Kind) const {
    return ConstantSurplus.lookup(Kind >> 1) < 0;
  }
  /// Whether as many instructions as before branch or have a predicate.
  bool keepsDecisions() const { return !DecisionSurplus; }

  /// Whether the other function has an edge between blocks of the same numbers,
  /// or of the same contents.
  bool keepsEdge(const Program &Side, BlockIndex From, BlockIndex To) const;

  /// The earlier block with the same instructions, or else with the same place
  /// in the same graph.
  BlockIndex counterpart(BlockIndex New) const;
  /// The earlier instruction of the same text, kind or family, and of the same
  /// rank among as many.
  InstrIndex counterpart(InstrIndex New) const;

private:
  void pairBlocks();
  void countKinds(const Program &Side, int Weight);

  const Program &Before, &After;
  IndexedVector<BlockIndex, BlockIndex> OldOf;
  IndexSet<BlockIndex> OldBlocks, NewBlocks;
  llvm::DenseMap<uint64_t, int> Surplus, ConstantSurplus;
  std::array<llvm::DenseSet<uint64_t>, 2> Edges;
  int DecisionSurplus = 0;
  bool KeepsGraph = false;
  mutable IndexedVector<InstrIndex, InstrIndex> OldInstrOf;
};

} // namespace mirfix::values
