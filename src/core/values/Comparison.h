// A function before and after a pass: each real read is the same, changed or
// unknown. Matching pairs the operations, this finds each read's counterpart,
// and the Judge gives the verdict.

#pragma once

#include "values/Causes.h"

namespace mirfix {

class Comparison {
public:
  Comparison(const Snapshot &Before, const Snapshot &After);

  const Snapshot &before() const { return Same.Before; }
  const Snapshot &after() const { return Same.After; }
  const ReadCounts &counts() const { return Counts; }
  /// One for each cause.
  ArrayRef<Change> changes() const { return Changes; }

  /// Of a read of the unit, or of a copy of it on the way to such a read: the
  /// worst verdict. Nothing for a copy that leads only to reads that are the
  /// same.
  std::optional<Verdict> verdictOn(InstrIndex Instr, UnitIndex Unit) const;

  /// The same place in the earlier function, if it can be told.
  std::optional<Site> counterpart(Site Where) const;

private:
  std::optional<Verdict> compare(OpIndex Op, const WordRead &Read);
  std::optional<Verdict> compareInHunk(OpIndex Op, const WordRead &Read);
  bool isLikeOthers(OpIndex Op, const WordRead &Read);
  Verdict decide(const ReadPair &Reads);
  void remember(OpIndex Op, const WordRead &Read, const Verdict &Given);
  std::optional<Site> counterpartOfCopy(InstrIndex Instr) const;
  std::optional<OpIndex> operationAt(InstrIndex Instr) const;

  Equivalence Same;
  Judge Verdicts;
  CauseFinder Causes;
  mutable std::optional<llvm::DenseMap<InstrIndex, InstrIndex>> Copies;
  ReadCounts Counts;
  std::vector<Change> Changes;
  llvm::DenseMap<std::pair<InstrIndex, UnitIndex>, Verdict> Doubts;
  /// The reads of the old operations that were not kept, by hunk and cell.
  llvm::DenseMap<std::pair<unsigned, uint64_t>,
                 SmallVector<std::pair<OpIndex, const WordRead *>, 1>>
      InHunks;
};

} // namespace mirfix
