// What a unit may hold at a point, whatever kill flags and lists say.
//
// Facts: the Contents below, a set of possibilities. Step: a write, a
// placeholder or a clobber replaces the set by itself. A dead def counts as a
// clobber if it is scratch, or overwrites a def that nothing reads. So does a
// def of the prologue, once the prologue has killed it. Join:
// union, at the least fixed point.
//
// It is solved for one unit, on demand, over just the blocks between the
// question and the defs that reach it. Answers are kept.
//
// Limits: a possibility has one witness, not all. Producers.h gives all.

#pragma once

#include "dataflow/Histories.h"
#include "effects/Effects.h"

namespace mirfix {

struct Contents {
  std::optional<EventIndex> Written = {};
  std::optional<EventIndex> Placeholder = {};
  std::optional<EventIndex> Clobbered = {};
  std::optional<EventIndex> Conditional =
      {};                 ///< A write that may not have run.
  bool Incoming = false;  ///< From the caller or the unwinder.
  bool OnlySaved = false; ///< The caller's, and not yet stored away.
  bool Unwritten = false;

  /// Whether some path brings a value or a placeholder.
  bool exists() const {
    return Written || Placeholder || Incoming || OnlySaved;
  }
  bool existsOnEveryPath() const { return !Clobbered && !Unwritten; }
  /// Whether no path lacks something, and one brings a value of the function's.
  bool holdsValue() const {
    return (Written || Incoming) && existsOnEveryPath();
  }

  /// Returns whether it changed.
  bool merge(const Contents &Other);
};

class Definedness {
public:
  Definedness(const Effects &Fx, Histories &History)
      : Fx(Fx), History(History) {}

  Contents at(UnitIndex Unit, Point At);
  Contents at(EventIndex Use) { return at(Fx[Use].Unit, Fx.before(Use)); }

  /// The def that \p Clobber destroys and that nothing reads, if any.
  std::optional<EventIndex> unreadDefBefore(UnitIndex Unit, EventIndex Clobber);

  /// Whether on some path a use takes what the unit holds at \p From.
  bool isRead(UnitIndex Unit, Point From);

private:
  struct Flow {
    std::vector<EventIndex> Changes; ///< Writes, placeholders and clobbers.
    std::vector<EventIndex> Saves;
    llvm::DenseMap<BlockIndex, Contents> AtTop;
    llvm::DenseMap<EventIndex, bool> Destroys;
  };

  Flow &flow(UnitIndex Unit);
  ArrayRef<EventIndex> upTo(ArrayRef<EventIndex> Sorted, Point At) const {
    return Histories::slice(Sorted, {Fx.top(At.Block).Position, At.Position});
  }
  bool destroys(EventIndex DeadDef);
  bool isPrologueScratch(EventIndex Def, Point At);
  Contents transfer(UnitIndex Unit, Point At);
  void solve(UnitIndex Unit, BlockIndex Block);

  const Effects &Fx;
  Histories &History;
  std::map<UnitIndex, Flow> Flows;
};

} // namespace mirfix
