// What the registers and the frame hold at one point, as far as the caller is
// concerned.

#pragma once

#include "effects/Event.h"

namespace mirfix {

/// What one word holds.
struct Held {
  enum Kind : uint8_t {
    Lost,    ///< On some path, nothing that the caller gave.
    Unknown, ///< It came by a way that cannot be followed.
    Entry,   ///< What the register word Number held at the entry.
    Pointer, ///< The stack pointer at the entry, plus Number.
  };

  Kind Is = Lost;
  int32_t Number = 0;
  InstrIndex Writer = {};
  InstrIndex StrayStore = {}; ///< It overwrote the slot that this came from.

  bool isEntryOf(unsigned Word) const {
    return Is == Entry && unsigned(Number) == Word;
  }
  /// Returns whether it changed. \p Word is where the two meet, if a register.
  bool join(const Held &Other, unsigned Word = ~0U);
};

/// Register words are numbered as they first get a fact, so both lists are
/// short. A word that is in neither is lost.
class Holdings {
public:
  Held inRegister(unsigned Word) const {
    return Word < Registers.size() ? Registers[Word] : Held();
  }
  void setRegister(unsigned Word, const Held &Value) {
    if (Word >= Registers.size())
      Registers.resize(Word + 1);
    Registers[Word] = Value;
  }

  /// Null if nothing of the caller's was stored there.
  const Held *inSlot(int64_t Address) const;
  void setSlot(int64_t Address, const Held &Value);
  size_t numSlots() const { return Slots.size(); }

  /// Returns whether it changed.
  bool join(const Holdings &Other);

private:
  struct Slot {
    int64_t Address;
    Held Value;
  };
  size_t positionOf(int64_t Address) const;

  std::vector<Held> Registers;
  std::vector<Slot> Slots; ///< By address.
};

} // namespace mirfix
