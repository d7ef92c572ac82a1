// Whether a read gets the same value after a pass as before it.
//
// It does if each of its producers is the same as an old one, and the reverse.
// Where it was undefined, anything will do. It has *changed* if
//
//  - its value became undefined;
//  - another old value arrives, and the expected producer survives;
//  - its producer was deleted, and an unrelated value took its place; or
//  - a new def overwrote a surviving producer's value, and either owes nothing
//    to that value, or serves the new code and also escapes it: it is scratch.
//
// If the edges changed or a predicate decides, the sets must be disjoint,
// except for scratch. And since a wrong pairing only permutes reads, the old
// producer must have lost such a reader, and the new one must have gained one.
//
// All else is *unknown*: a peephole that forwards an input, a load replaced by
// what was stored, a constant that a compare has shown, a base written back.

#pragma once

#include "values/Equivalence.h"

namespace mirfix {

struct Verdict {
  enum Kind { Same, Unknown, Changed } Is;
  /// A producer from before the pass and one from after it, if they differ.
  NodeIndex Lost = {}, Gained = {};
  bool GainedNewDef = false;
};

struct ReadPair {
  OpIndex OldOp, NewOp;
  const WordRead &Old, &New;
};

class Judge {
public:
  explicit Judge(Equivalence &Same);

  Verdict judge(const ReadPair &Reads);
  bool areSame(const WordRead &Old, const WordRead &New);
  /// Whether each of the new read's producers is one of some old read.
  bool isCovered(const WordRead &New, ArrayRef<const WordRead *> Old);

private:
  using Leaves = SmallVector<NodeIndex, 4>;

  std::pair<Leaves, Leaves> difference(const Producers &Were,
                                       const Producers &Are);
  bool isSurePair(const ReadPair &Reads) const;
  bool mayBeMixedUp(const Node &Was, const Node &Is) const;
  bool isChange(const ReadPair &Reads, NodeIndex Lost, NodeIndex Gained);
  bool isScratch(const ReadPair &Reads, NodeIndex Lost, NodeIndex Gained);
  bool areRelated(NodeIndex Lost, NodeIndex Gained);
  bool isConstant(NodeIndex Old) const;
  int readersGained(const ReadPair &Reads, const Snapshot &In, NodeIndex Leaf);
  uint64_t identityOf(const Snapshot &In, NodeIndex Leaf) const;
  uint64_t signatureOf(const Snapshot &In, OpIndex Op,
                       const WordRead &Read) const;
  void countReaders();

  Equivalence &Same;
  const Snapshot &Before, &After;
  /// The opcodes of instructions that the pass made or rewrote, by block.
  llvm::DenseSet<uint64_t> Rewritten;
  /// The registers of those that it deleted, or gave other inputs.
  llvm::DenseSet<uint64_t> Vacated;
  bool Counted = false;
  /// By producer and kind of reader: how many more there are now.
  llvm::DenseMap<uint64_t, int> Readers;
  llvm::DenseSet<uint64_t> Tested, FeedsNewCode, PutAway;
};

} // namespace mirfix
