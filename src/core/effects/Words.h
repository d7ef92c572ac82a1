// Registers as sequences of words, so that a value can be followed through a
// copy or a spill between registers whose units differ. A word is a register
// unit, or half of one where the target splits it, as ARM's d16 is split to
// match d0.

#pragma once

#include "effects/Units.h"

namespace mirfix {

struct Word {
  unsigned Number; ///< Among all the target's words.
  unsigned Offset; ///< In bytes, from the start of what was asked for.
};

class WordLayout {
public:
  static constexpr unsigned WordsPerUnit = 2;
  static UnitIndex unitOf(Word Physical) {
    return UnitIndex(Physical.Number / WordsPerUnit);
  }

  explicit WordLayout(const Units &Regs);

  /// Of a physical register, in ascending order. They last as long as the
  /// thread.
  ArrayRef<Word> of(Register Reg, unsigned SubReg = 0) const;
  /// How much of a value the register can keep.
  unsigned bytesOf(MCRegister Reg) const;

  struct Tables;

private:
  const Units &Regs;
  Tables &Known;
};

} // namespace mirfix
