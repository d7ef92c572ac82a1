// Registers as sequences of words, so that a value can be followed through a
// copy or a spill between registers whose units differ. A word is a register
// unit, or half of one where the target splits it, as ARM's d16 is split to
// match d0. A virtual register is laid out as the first of its class.

#pragma once

#include "effects/Units.h"

#include <map>

namespace mirfix {

struct Word {
  /// Of a physical register: among all the target's words. Of a virtual one:
  /// among its own.
  unsigned Number;
  unsigned Offset; ///< In bytes, from the start of what was asked for.
};

class WordLayout {
public:
  static constexpr unsigned WordsPerUnit = 2;
  static UnitIndex unitOf(Word Physical) {
    return UnitIndex(Physical.Number / WordsPerUnit);
  }

  explicit WordLayout(const Units &Regs);

  /// In ascending order. They last as long as the thread.
  ArrayRef<Word> of(Register Reg, unsigned SubReg = 0) const;
  /// How much of a value the register can keep.
  unsigned bytesOf(MCRegister Reg) const;

  struct Tables;

private:
  ArrayRef<Word> ofPhysical(MCRegister Reg) const;

  const Units &Regs;
  Tables &Known;
};

} // namespace mirfix
