// What a unit may hold at a point, whatever the flags say: the union, over all
// paths from the entry, of the last thing that happened to it. It is solved
// forward, on demand, over just the blocks that a question reaches.

#pragma once

#include "mirfix/analysis/Histories.h"

namespace mirfix {

/// Each possibility has one witness, an event.
struct Value {
  std::optional<unsigned> Written = {};
  std::optional<unsigned> Placeholder = {};
  std::optional<unsigned> Clobbered = {};
  bool Incoming = false;  ///< From the caller or the unwinder.
  bool OnlySaved = false; ///< The caller's, and not yet stored away.
  bool Unwritten = false;

  /// Whether some path brings a value or a placeholder.
  bool exists() const {
    return Written || Placeholder || Incoming || OnlySaved;
  }
  bool existsOnEveryPath() const { return !Clobbered && !Unwritten; }
  /// Returns whether it changed.
  bool merge(const Value &Other);
};

/// A def or clobber that reaches a point.
struct Producer {
  std::optional<unsigned> Event; ///< None: the top of the function.
  bool Supplied = false;         ///< At the top: whether it arrives there.
  bool Killed = false;           ///< A kill lies between.
  bool BehindPredicate = false;  ///< A predicated def lies between.
};

class Values {
public:
  Values(const Effects &Fx, Histories &History) : Fx(Fx), History(History) {}

  Value at(unsigned Unit, Point At);
  std::vector<Producer> producers(unsigned Unit, Point At);

  /// The def that \p Clobber destroys before anything has read it, if any.
  std::optional<unsigned> unreadDefBefore(unsigned Unit, unsigned Clobber);

private:
  struct Flow {
    std::vector<unsigned> Changes; ///< Writes, placeholders and clobbers.
    std::vector<unsigned> Saves;
    llvm::DenseMap<unsigned, Value> AtTop;
    llvm::DenseMap<unsigned, bool> Destroys;
  };

  Flow &flow(unsigned Unit);
  bool destroys(unsigned Unit, unsigned DeadDef);
  Value transfer(unsigned Unit, Point At);
  bool changesBefore(unsigned Unit, Point At);
  void solve(unsigned Unit, unsigned Block);

  const Effects &Fx;
  Histories &History;
  std::map<unsigned, Flow> Flows;
};

} // namespace mirfix
