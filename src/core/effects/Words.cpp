#include "effects/Words.h"

#include "support/Compat.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>

using namespace llvm;

namespace mirfix {

using WordList = std::vector<Word>;

struct WordLayout::Tables {
  std::vector<std::optional<WordList>> ByRegister;
  std::vector<unsigned> Bytes; ///< By register; 0 until it is asked for.
};

/// Working a layout out takes longer than checking a small function.
static WordLayout::Tables &tablesFor(const Units &Regs) {
  thread_local std::map<std::pair<const void *, unsigned>, WordLayout::Tables>
      ByTarget;
  const TargetRegisterInfo &TRI = Regs.registerInfo();
  WordLayout::Tables &Cached =
      ByTarget[{TRI.getName(0), Regs.function().getSubtarget().getHwMode()}];
  Cached.ByRegister.resize(TRI.getNumRegs());
  Cached.Bytes.resize(TRI.getNumRegs());
  return Cached;
}

WordLayout::WordLayout(const Units &Regs)
    : Regs(Regs), Known(tablesFor(Regs)) {}

static unsigned sizeInBytes(const TargetRegisterInfo &TRI, MCRegister Reg) {
  uint64_t Bits = 8;
  for (const TargetRegisterClass *Class : TRI.regclasses())
    if (Class->contains(Reg))
      Bits = std::max(Bits, TRI.getRegSizeInBits(*Class).getKnownMinValue());
  return Bits / 8;
}

static WordList layOut(const Units &Regs, MCRegister Reg) {
  const TargetRegisterInfo &TRI = Regs.registerInfo();
  struct Leaf {
    unsigned Bit;
    bool IsHigh;
    LaneBitmask Lanes;
    UnitIndex Unit;
    MCRegister Root;
  };
  SmallVector<Leaf> Leaves;
  for (MCRegUnitMaskIterator Each(Reg, &TRI); Each.isValid(); ++Each) {
    auto [Unit, Lanes] = *Each;
    MCRegUnitRootIterator Roots(Unit, &TRI);
    MCRegister Root = *Roots;
    // A unit with two roots only says that they alias, unless it is all there
    // is.
    bool IsShared = (++Roots).isValid();
    if (IsShared && *Roots == Reg)
      Root = Reg;
    if ((IsShared && !hasSingleElement(TRI.regunits(Reg))) ||
        compat::isArtificial(TRI, Root) ||
        !Regs.conventions().isWord(TRI.getName(Root)))
      continue;
    unsigned Part = TRI.getSubRegIndex(Reg, Root);
    Leaves.push_back(
        {Part ? TRI.getSubRegIdxOffset(Part) : 0,
         Part && StringRef(TRI.getSubRegIndexName(Part)).ends_with("hi"), Lanes,
         Units::indexOf(Unit), Root});
  }
  // Not every index knows its offset, and lanes go by the alphabet.
  bool HasOffsets =
      all_of(Leaves, [](const Leaf &L) { return L.Bit < 0x8000; });
  sort(Leaves, [&](const Leaf &A, const Leaf &B) {
    return std::tuple(HasOffsets ? A.Bit : 0, A.IsHigh,
                      A.Lanes.getAsInteger()) <
           std::tuple(HasOffsets ? B.Bit : 0, B.IsHigh, B.Lanes.getAsInteger());
  });

  WordList Result;
  unsigned Offset = 0;
  for (const Leaf &Each : Leaves) {
    unsigned First = Each.Unit.number() * WordLayout::WordsPerUnit;
    unsigned Bytes = sizeInBytes(TRI, Each.Root);
    Result.push_back({First, Offset});
    if (Regs.conventions().isTwoWords(TRI.getName(Each.Root)))
      Result.push_back({First + 1, Offset + Bytes / 2});
    Offset += Bytes;
  }
  return Result;
}

unsigned WordLayout::bytesOf(MCRegister Reg) const {
  const TargetRegisterInfo &TRI = Regs.registerInfo();
  unsigned &Bytes = Known.Bytes[Reg.id()];
  if (!Bytes)
    Bytes = Regs.conventions().keepsOneByte(TRI.getName(Reg))
                ? 1
                : sizeInBytes(TRI, Reg);
  return Bytes;
}

ArrayRef<Word> WordLayout::of(Register Reg, unsigned SubReg) const {
  assert(!Reg.isVirtual());
  const TargetRegisterInfo &TRI = Regs.registerInfo();
  if (!Reg || SubReg >= TRI.getNumSubRegIndices())
    return {};
  MCRegister Part = SubReg ? TRI.getSubReg(Reg, SubReg) : Reg.asMCReg();
  std::optional<WordList> &Layout = Known.ByRegister[Part.id()];
  if (!Layout)
    Layout = Part ? layOut(Regs, Part) : WordList();
  return *Layout;
}

} // namespace mirfix
