// A log spells a register mask as its first few registers and a count:
// "<regmask $lr $d8 ... and 35 more...>". That is matched against the target's
// named masks. Where several fit, a register counts as preserved if any of them
// says so, because a wrong guess must not become an error.

#include "mir/Reading.h"

using namespace llvm;

namespace mirfix {

const uint32_t *Reading::readLogMask(StringRef Operand) {
  if (!Operand.consume_front("<regmask"))
    return nullptr;
  std::vector<uint32_t> &Mask = File.LogMasks[Operand];
  if (!Mask.empty())
    return Mask.data();
  Mask.resize(MachineOperand::getRegMaskSize(TRI.getNumRegs()));

  SmallVector<Register, 32> Shown;
  unsigned Hidden = 0;
  for (StringRef Word : split(Operand.rtrim('>'), ' ')) {
    Register Reg;
    if (Word.consume_front("$") && !Parser.Target.getRegisterByName(Word, Reg))
      Shown.push_back(Reg);
    else if (unsigned Count = 0; !Word.getAsInteger(10, Count))
      Hidden = Count;
  }
  for (Register Reg : Shown)
    Mask[Reg.id() / 32] |= 1U << Reg.id() % 32;
  if (!Hidden && !Shown.empty())
    return Mask.data();

  // Another release of LLVM counts other registers, and so fits only loosely.
  SmallVector<const uint32_t *> Loose, Exact;
  for (const uint32_t *Named : TRI.getRegMasks()) {
    if (any_of(Shown, [&](Register Reg) {
          return MachineOperand::clobbersPhysReg(Named, Reg);
        }))
      continue;
    size_t Count = 0;
    for (size_t Word = 0; Word != Mask.size(); ++Word)
      Count += popcount(Named[Word]);
    (Count == Shown.size() + Hidden ? Exact : Loose).push_back(Named);
  }
  for (const uint32_t *Named : Exact.empty() ? Loose : Exact)
    for (size_t Word = 0; Word != Mask.size(); ++Word)
      Mask[Word] |= Named[Word];
  if (Exact.empty() && Loose.empty())
    std::ranges::fill(Mask, ~0U);
  return Mask.data();
}

} // namespace mirfix
