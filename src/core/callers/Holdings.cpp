#include "callers/Holdings.h"

using namespace llvm;

namespace mirfix {

bool Held::join(const Held &Other, unsigned Word) {
  if (Is == Lost || (Is == Other.Is && Number == Other.Number) ||
      (Is == Unknown && Other.Is != Lost))
    return false;
  if (Other.Is == Lost || Other.Is == Unknown)
    *this = Other;
  else // The culprit is on the path that has the wrong value.
    *this = {Lost, 0, isEntryOf(Word) ? Other.Writer : Writer};
  return true;
}

size_t Holdings::positionOf(int64_t Address) const {
  auto IsBelow = [&](const Slot &Each) { return Each.Address < Address; };
  return partition_point(Slots, IsBelow) - Slots.begin();
}

const Held *Holdings::inSlot(int64_t Address) const {
  size_t At = positionOf(Address);
  return At != Slots.size() && Slots[At].Address == Address ? &Slots[At].Value
                                                            : nullptr;
}

void Holdings::setSlot(int64_t Address, const Held &Value) {
  size_t At = positionOf(Address);
  if (At != Slots.size() && Slots[At].Address == Address)
    Slots[At].Value = Value;
  else
    Slots.insert(Slots.begin() + ptrdiff_t(At), {Address, Value});
}

bool Holdings::join(const Holdings &Other) {
  bool Changed = false;
  for (unsigned Word = 0; Word != Registers.size(); ++Word)
    Changed |= Registers[Word].join(Other.inRegister(Word), Word);
  auto Theirs = Other.Slots.begin(), End = Other.Slots.end();
  for (Slot &Own : Slots) {
    while (Theirs != End && Theirs->Address < Own.Address)
      ++Theirs;
    bool InBoth = Theirs != End && Theirs->Address == Own.Address;
    Changed |= Own.Value.join(InBoth ? Theirs->Value : Held());
  }
  return Changed;
}

} // namespace mirfix
