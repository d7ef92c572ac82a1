#include "values/Frame.h"

#include "values/Addresses.h"

using namespace llvm;

namespace mirfix::values {

/// More than a small index reaches, and a multiple of any alignment.
constexpr uint64_t Gap = 0x1000;
constexpr uint64_t Margin = 0x100000, MaxObject = 0x1000000;

static const StackSlot *slotOf(const Program &In, size_t Index) {
  Index += In.NumFixed;
  return Index < In.Slots.size() && In.Slots[Index].Size ? &In.Slots[Index]
                                                         : nullptr;
}

static uint64_t depthOf(const Program &Final) {
  int64_t Depth = int64_t(Final.StackSize);
  for (const StackSlot &Slot : Final.Slots)
    Depth = std::max(Depth, Slot.Size ? -Slot.Offset : 0);
  return Depth;
}

FrameLayout::FrameLayout(const Program &Own, const Program &Before,
                         const Program &After)
    // The caller has aligned the arguments that it passes on the stack.
    : Base(FrameBase + std::min<int64_t>(Own.FrameOffset, 0)),
      HasAllocas(Before.HasAllocas || After.HasAllocas) {
  bool GetsFrame = After.FrameIsFinal && !Before.FrameIsFinal;
  HasFloatingVariables = GetsFrame && After.HasFloatingObjects;
  for (const StackSlot &Slot : ArrayRef(Own.Slots).take_front(Own.NumFixed)) {
    bool IsAdded =
        GetsFrame && Slot.Offset < 0 &&
        none_of(
            ArrayRef(Before.Slots).take_front(Before.NumFixed),
            [&](const StackSlot &Old) { return Old.Offset == Slot.Offset; });
    Places.push_back({Base + Slot.Offset, Slot.Size,
                      Slot.IsSpill || IsAdded ? Zone::Spill : Zone::Argument,
                      GetsFrame && Before.HasFloatingArguments});
  }

  // The block of objects that have offsets among themselves comes first.
  uint64_t Locals = FrameBase - 16 * Gap;
  uint64_t Free = After.FrameIsFinal ? Base - depthOf(After) : Locals;
  Bottom = Free;
  for (const Program *Each : {&Before, &After})
    for (const StackSlot &Slot : Each->Slots)
      if (Slot.LocalOffset && !After.FrameIsFinal)
        Free = std::min(Free, Locals + *Slot.LocalOffset);
  size_t Count = std::max(Before.Slots.size() - Before.NumFixed,
                          After.Slots.size() - After.NumFixed);
  for (size_t Index = 0; Index != Count; ++Index) {
    const StackSlot *Old = slotOf(Before, Index), *New = slotOf(After, Index),
                    *Mine = slotOf(Own, Index);
    uint64_t Size = std::max(Old ? Old->Size : 0, New ? New->Size : 0);
    Free = alignDown(
        Free - std::min(Size, MaxObject) - (Mine || Old || New ? Gap : 0), Gap);
    Place Next{Free};
    const StackSlot *Laid = Own.FrameIsFinal ? Mine : New;
    if (Laid && After.FrameIsFinal)
      Next.Address = Base + Laid->Offset;
    else if (New && New->LocalOffset)
      Next.Address = Locals + *New->LocalOffset;
    Next.Size = Mine ? Mine->Size : 0;
    if (Old && New && !Old->IsSpill && !New->IsSpill)
      Next.Is = GetsFrame && !Old->IsAddressTaken && !Old->LocalOffset
                    ? Zone::Private
                    : Zone::Variable;
    // Stack colouring merges objects, and a log does not say which share a
    // base register.
    Next.IsInexact = Mine && !Mine->IsSpill &&
                     (!Old || !New || HasFloatingVariables ||
                      (Own.IsFromLog && !After.FrameIsFinal &&
                       Old->References != New->References));
    Places.push_back(Next);
  }
  if (!After.FrameIsFinal)
    Bottom = Count ? Free - Gap : Locals;

  // Until then, the arguments of calls have room of their own, well aligned.
  StackPointer = Own.FrameIsFinal ? Base - Own.FrameOffset
                 : GetsFrame      ? alignDown(Bottom - Margin / 2, Gap)
                                  : Bottom;
  IsAboutToBeLaidOut = GetsFrame && !Own.FrameIsFinal;
  copy_if(Places, std::back_inserter(ByAddress),
          [](const Place &Each) { return Each.Size; });
  sort(ByAddress,
       [](const Place &A, const Place &B) { return A.Address < B.Address; });
}

const FrameLayout::Place *FrameLayout::placeAt(uint64_t Address) const {
  auto Above = partition_point(
      ByAddress, [&](const Place &Each) { return Each.Address <= Address; });
  return Above != ByAddress.begin() &&
                 Address - Above[-1].Address < Above[-1].Size
             ? &Above[-1]
             : nullptr;
}

uint64_t FrameLayout::bytesLeftAt(uint64_t Address) const {
  const Place *Object = placeAt(Address);
  return Object && Object->Is != Zone::Argument
             ? Object->Address + Object->Size - Address
             : UINT64_MAX;
}

Zone FrameLayout::zoneOf(uint64_t Address) const {
  if (Address >= ConstantZone && Address < BlockZone)
    return Zone::Constant;
  if (Address < Bottom - Margin || Address >= Base + Margin)
    return Zone::Heap;
  if (const Place *Object = placeAt(Address))
    return Object->Is;
  return Address >= Base                       ? Zone::Argument
         : HasAllocas && Address < Bottom + 16 ? Zone::Dynamic
                                               : Zone::Unowned;
}

} // namespace mirfix::values
