// Stack objects. Each gets the frame index that it had in the compiler, so that
// two dumps agree on it.

#include "mir/Reading.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

/// A dump leaves out dead objects. A wider gap than this is not theirs.
constexpr unsigned MaxDeadObjects = 1U << 16;

int create(MachineFrameInfo &Frame, const StackObject &Object) {
  uint64_t Size = std::max<uint64_t>(Object.Size, 1);
  Align Alignment(isPowerOf2_64(Object.Alignment) ? Object.Alignment : 1);
  int Index = 0;
  if (Object.IsFixed && Object.IsSpillSlot)
    Index = Frame.CreateFixedSpillStackObject(Size, Object.Offset,
                                              Object.IsImmutable);
  else if (Object.IsFixed)
    Index = Frame.CreateFixedObject(Size, Object.Offset, Object.IsImmutable,
                                    Object.IsAliased);
  else if (Object.IsVariableSized)
    Index = Frame.CreateVariableSizedObject(Alignment, nullptr);
  else
    Index = Frame.CreateStackObject(Size, Alignment, Object.IsSpillSlot,
                                    nullptr, Object.StackId);
  Frame.setObjectOffset(Index, Object.Offset);
  Frame.setStackID(Index, Object.StackId);
  if (Object.IsDead)
    Frame.RemoveStackObject(Index);
  return Index;
}

} // namespace

void Reading::createObjects(std::vector<StackObject> Objects) {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  // Fixed objects are made from -1 downwards, and numbered from the lowest.
  auto Rank = [](const StackObject &Object) {
    return std::pair(!Object.IsFixed, Object.IsFixed ? ~Object.Id : Object.Id);
  };
  stable_sort(Objects, [&](const StackObject &A, const StackObject &B) {
    return Rank(A) < Rank(B);
  });
  for (const StackObject &Object : Objects) {
    while (!Object.IsFixed && Object.Id < MaxDeadObjects &&
           Frame.getObjectIndexEnd() < int(Object.Id))
      Frame.RemoveStackObject(Frame.CreateStackObject(1, Align(1), false));
    slots(Object.IsFixed)[Object.Id] = create(Frame, Object);
  }
}

} // namespace mirfix
