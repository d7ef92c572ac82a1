// Walks backward from a broken use to everything that breaks it. Walks share
// their marks, so each break is found once and all walks together are linear.

#pragma once

#include "mirfix/analysis/Faults.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

struct Trace {
  Breaks Found;
  /// Reads at which the walk stopped, because their own walks go on from there.
  SmallVector<unsigned, 1> Joins;
  /// For each block passed, the next one toward the read.
  llvm::SmallDenseMap<unsigned, unsigned> Toward;
};

class Tracer {
public:
  explicit Tracer(Liveness &Facts);

  /// Announces the uses that will be traced or refused.
  void expect(ArrayRef<unsigned> Uses);
  /// Announces bookkeeping that finds nothing live. A placeholder that a read
  /// needs anyway goes before it, and mends both.
  void noteEmpty(ArrayRef<unsigned> Uses);
  /// Whether an expected read takes the same value as this use.
  bool liesWithExpectedRead(unsigned Use);
  bool wasPassed(unsigned Use) const { return Passed.test(Use); }

  /// A real read needs something on every path.
  void traceRead(unsigned Use, Trace &Result) { walk(Use, true, Result); }
  /// Bookkeeping takes the value where there is one, and asks for no more.
  void traceMention(unsigned Use, Trace &Result) { walk(Use, false, Result); }

private:
  void walk(unsigned Use, bool Demands, Trace &Result);
  bool scanBack(unsigned Unit, Point From, Trace &Result);
  Point beforeEmptyMentions(unsigned Unit, Point At);
  bool hasSomething(unsigned Unit, Point At);
  bool isProvidedByEarlierRead(unsigned Unit, Point At);
  const llvm::DenseSet<unsigned> &blocksAfterReads(unsigned Unit);

  Liveness &Facts;
  const Effects &Fx;
  BitVector Expected, Passed, Empty;
  BlockUnitSet PassedTops;
  std::map<unsigned, llvm::DenseSet<unsigned>> AfterReads;
};

} // namespace mirfix
