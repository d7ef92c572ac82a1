// Where the stack objects of two functions are. Both get the layout of the
// later one, so laying out the frame is a pass like any other. Until then
// objects lie far apart, so that running off one shows.

#pragma once

#include "values/Program.h"

namespace mirfix::values {

/// Who else can see a byte.
enum class Zone : uint8_t {
  Heap,     ///< Everybody.
  Variable, ///< A callee, which may also change it.
  Argument, ///< A callee. Passes know that it leaves these alone.
  Dynamic,  ///< As a variable, but at an address that only the run tells.
  Outgoing, ///< The next callee, at a distance from the stack pointer.
  Private,  ///< Nobody: it is in a variable whose address is not taken.
  Spill,    ///< Nobody.
  Unowned,  ///< Nobody: it is on the stack, and in no object.
  Constant, ///< The constant pool, or a jump table.
};

class FrameLayout {
public:
  /// For \p Own, which is one of the other two.
  FrameLayout(const Program &Own, const Program &Before, const Program &After);

  uint64_t addressOf(unsigned Slot) const { return Places[Slot].Address; }
  /// Whether the other function may have the object elsewhere.
  bool isInexact(unsigned Slot) const { return Places[Slot].IsInexact; }
  Zone zoneOf(uint64_t Address) const;
  /// Up to the end of the variable at this address. Elsewhere there is no end.
  uint64_t bytesLeftAt(uint64_t Address) const;

  uint64_t StackPointer; ///< At the entry.
  bool IsAboutToBeLaidOut = false, HasFloatingVariables = false;

private:
  struct Place {
    uint64_t Address = 0, Size = 0;
    Zone Is = Zone::Spill;
    bool IsInexact = false;
  };

  const Place *placeAt(uint64_t Address) const;

  std::vector<Place> Places, ByAddress;
  uint64_t Base;   ///< Offsets count from here.
  uint64_t Bottom; ///< Of the objects.
  bool HasAllocas;
};

} // namespace mirfix::values
