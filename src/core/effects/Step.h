// An instruction or a bundle as one step. This is the one place that says what
// feeds a read inside a bundle, and what the header counts for.

#pragma once

#include "effects/Operands.h"

namespace mirfix {

class Step {
public:
  explicit Step(const Effects &Fx);

  /// Moves on to the step that starts at \p Head.
  void read(InstrIndex Head);

  /// The events of each member, and of the header, before they are merged.
  ArrayRef<Event> members() const { return Members; }
  ArrayRef<Event> header() const { return Header; }
  /// Whether the members read before any of them writes.
  bool isParallel() const { return Parallel; }

  /// The def that leaves the unit as it is after the step, if any.
  const Event *lastDef(UnitIndex Unit) const;
  /// Whether LLVM would name the member's use in the header.
  bool showsInHeader(const Event &Use) const {
    return Use.From == Event::Outside || Use.From == Event::Beside ||
           (Parallel && !Use.Internal);
  }

  /// Adds what the step does as a whole.
  void appendEffect(std::vector<Event> &Into) const;

private:
  /// All that the step does to define one unit.
  struct Def {
    Event Last;
    InstrIndex FirstWriter;
    SmallVector<const Event *, 2> All;
  };

  const Def *defOf(UnitIndex Unit) const {
    return Slots[Unit] ? &Defs[Slots[Unit] - 1] : nullptr;
  }
  void addDef(const Event &New);
  Event::Source sourceOf(const Event &Use) const;
  Event::Source sourceOfRead(const Event &Read) const;
  bool survivesDefs(const Event &Kill) const;
  bool isWrittenWholeBefore(const Event &Use) const;
  void appendUses(std::vector<Event> &Into) const;

  const Effects &Fx;
  bool Parallel;
  SmallVector<Event, 32> Members, Header;
  SmallVector<Def, 16> Defs;
  IndexedVector<UnitIndex, unsigned> Slots; ///< Its place in Defs, from 1.
  InstrIndex Current, LastCall;
};

} // namespace mirfix
