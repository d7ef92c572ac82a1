#include "meanings/RegisterFile.h"

#include <numeric>

using namespace llvm;

namespace mirfix::values {

ByteRange ByteRange::contiguous(uint32_t Base, uint32_t Size) {
  static constexpr auto Identity = [] {
    std::array<uint32_t, MaxSize> Offsets{};
    std::iota(Offsets.begin(), Offsets.end(), 0);
    return Offsets;
  }();
  return {Identity.data(), Base, std::min(Size, MaxSize)};
}

/// A condition bit gets one byte, so that those of a register fit into it.
static unsigned countBytes(const TargetRegisterInfo &TRI,
                           const TargetRegisterClass &Class) {
  if (Class.isAllocatable() && Class.getNumRegs())
    for (MCRegister Whole : TRI.superregs(Class.getRegister(0)))
      if (unsigned Index = TRI.getSubRegIndex(Whole, Class.getRegister(0));
          Index && TRI.getSubRegIdxSize(Index) == 1)
        return 1;
  return std::clamp<uint64_t>(
      divideCeil(TRI.getRegSizeInBits(Class).getKnownMinValue(), 8), 1,
      ByteRange::MaxSize);
}

RegisterFile::RegisterFile(const TargetRegisterInfo &TRI)
    : Starts(TRI.getNumRegs() + 1), Layouts(TRI.getNumRegs()) {
  for (const TargetRegisterClass *Class : TRI.regclasses()) {
    ClassBytes.push_back(countBytes(TRI, *Class));
    for (MCPhysReg Reg : *Class)
      Starts[Reg + 1] = std::max(Starts[Reg + 1], ClassBytes.back());
  }
  for (unsigned Reg = 1; Reg != TRI.getNumRegs(); ++Reg)
    Starts[Reg + 1] = Starts[Reg] + (Starts[Reg + 1] ? Starts[Reg + 1] : 8);
}

/// Fails unless LLVM knows where each part is, and they fit side by side.
bool RegisterFile::placeByOffsets(const TargetRegisterInfo &TRI, MCRegister Reg,
                                  Layout &Bytes) {
  SmallVector<bool, 64> IsPlaced(Bytes.size());
  for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part) {
    unsigned Offset = TRI.getSubRegIdxOffset(Part.getSubRegIndex()),
             Width = TRI.getSubRegIdxSize(Part.getSubRegIndex());
    ByteRange Own = physical(TRI, Part.getSubReg());
    // A flag of a status register has bytes of its own. A composite has only
    // its parts'.
    bool IsLeaf = TRI.subregs(Part.getSubReg()).empty();
    if (Width == 1 && Own.Size == 1 && Offset < Bytes.size())
      Bytes[Offset] = Own[0];
    if (Width % 8 && Width < 8)
      continue;
    if (Offset % 8 || Width % 8 || (Offset + Width) / 8 > Bytes.size()) {
      if (IsLeaf && TRI.isInAllocatableClass(Part.getSubReg()))
        return false;
      continue;
    }
    for (unsigned At = 0; At != std::min(Width / 8, Own.Size); ++At) {
      unsigned To = Offset / 8 + At;
      if (std::exchange(IsPlaced[To], true) && Bytes[To] != Own[At])
        return false;
      Bytes[To] = Own[At];
    }
  }
  return true;
}

/// The members of a tuple follow each other, in the order of their indices.
void RegisterFile::placeInOrder(const TargetRegisterInfo &TRI, MCRegister Reg,
                                Layout &Bytes) {
  SmallVector<std::tuple<bool, unsigned, unsigned>> Members;
  for (MCSubRegIndexIterator Part(Reg, &TRI); Part.isValid(); ++Part)
    if (TRI.isInAllocatableClass(Part.getSubReg()))
      Members.emplace_back(
          StringRef(TRI.getSubRegIndexName(Part.getSubRegIndex()))
              .ends_with("hi"),
          Part.getSubRegIndex(), Part.getSubReg().id());
  sort(Members);
  // The widest that divide it evenly and do not overlap each other.
  for (unsigned Count = 1; Count <= Members.size(); ++Count) {
    Layout Joined;
    for (auto [IsHigh, Index, Member] : Members)
      if (ByteRange Own = physical(TRI, Member);
          size_t(Own.Size) * Count == Bytes.size() &&
          !is_contained(Joined, Own[0]))
        Joined.insert(Joined.end(), Own.Offsets, Own.Offsets + Own.Size);
    if (Joined.size() == Bytes.size()) {
      Bytes = std::move(Joined);
      return;
    }
  }
}

ByteRange RegisterFile::physical(const TargetRegisterInfo &TRI,
                                 MCRegister Reg) {
  if (Layouts[Reg.id()].empty()) {
    Layout Bytes(sizeOf(Reg));
    std::iota(Bytes.begin(), Bytes.end(), Starts[Reg.id()]);
    if (!placeByOffsets(TRI, Reg, Bytes))
      placeInOrder(TRI, Reg, Bytes);
    Layouts[Reg.id()] = std::move(Bytes);
  }
  return known(Reg.id());
}

ByteRange RegisterFile::part(const TargetRegisterInfo &TRI,
                             const TargetRegisterClass &Class,
                             unsigned SubReg) {
  auto [Entry, IsNew] = Parts.try_emplace({Class.getID(), SubReg});
  Layout &Bytes = Entry->second;
  MCRegister Model =
      IsNew && Class.getNumRegs() ? Class.getRegister(0) : MCRegister();
  if (MCRegister Part = Model ? TRI.getSubReg(Model, SubReg) : MCRegister()) {
    ByteRange Whole = physical(TRI, Model).slice(0, bytesOf(Class));
    ByteRange Own = physical(TRI, Part);
    for (unsigned At = 0; At != Own.Size && Whole.contains(Own[At]); ++At)
      Bytes.push_back(
          std::find(Whole.Offsets, Whole.Offsets + Whole.Size, Own[At]) -
          Whole.Offsets);
  }
  return {Bytes.data(), 0, uint32_t(Bytes.size())};
}

} // namespace mirfix::values
