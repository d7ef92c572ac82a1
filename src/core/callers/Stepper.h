// What an instruction does to the holdings.
//
// A value *escapes* when it is stored at an unknown address, or is read by an
// undescribed store, by undescribed code of the prologue or by a piece of the
// function that was outlined. A def is unknown, and not lost, if it is
// - a load from an unknown address in the frame;
// - a load, or undescribed code of the epilogue, into a register whose own
//   value has escaped;
// - a result of outlined code, or an undescribed def of a return.

#pragma once

#include "callers/Holdings.h"
#include "effects/Effects.h"
#include "effects/Transfers.h"
#include "effects/Words.h"

namespace mirfix {

class Stepper {
public:
  explicit Stepper(const Effects &Fx);

  /// Without \p FollowsStack no address is known.
  Holdings atEntry(bool FollowsStack);

  /// Whether the instruction may do more than overwrite what is lost already.
  bool matters(InstrIndex Instr, const Holdings &Now) const;

  /// Does the instruction's stores, and keeps its writes to registers for
  /// commit(), since a packet reads before it writes.
  void execute(InstrIndex Next, Holdings &Now, bool SurelyRuns);
  void commit(Holdings &Now);

  /// The transfers of an instruction. They last until the next call.
  ArrayRef<Transfer> transfersOf(InstrIndex Index);

  /// What \p Where holds instead of the entry value of \p Reg, if that is sure.
  std::optional<Held> findInstead(Register Reg, const Place &Where,
                                  const Holdings &Now) const;
  bool isStackMoved(const Holdings &Now) const;

private:
  static constexpr unsigned Unnumbered = ~0U;

  struct WordFacts {
    UnitIndex Unit;
    unsigned OwedBytes = 0; ///< How wide its entry value is, if that is owed.
    bool HasEscaped = false;
  };
  struct Write {
    unsigned Word;
    Held Value;
    bool IsSure;
  };

  unsigned number(Word Physical);
  template <typename Visitor>
  void forEachWord(const Place &Where, Visitor Visit) const;
  unsigned bytesOf(const Place &Where) const;
  bool holdsFact(Register Reg, const Holdings &Now) const;
  bool needsTransfers(InstrIndex Index, const Holdings &Now) const;

  Held read(const Place &From, unsigned Offset, const Holdings &Now) const;
  Held narrowed(Held Value, const Place &Through, unsigned Offset) const;
  std::optional<int64_t> addressOf(const Transfer &Access,
                                   const Holdings &Now) const;
  bool takesNewValue(const Place &From) const;

  void put(Word To, Held Value, bool IsAlternative = false);
  void escape(const Held &Value);
  bool hasEscaped(Word Physical) const;
  bool loadsFromFrame() const;
  void move(const Transfer &Each, const Holdings &Now);
  void sum(const Transfer &Each, const Holdings &Now);
  void load(const Transfer &Each, const Holdings &Now);
  void store(const Transfer &Each, Holdings &Now);
  void escapeUses(const Holdings &Now);
  void clobber(unsigned Mask, const Holdings &Now);
  void defineTheRest(bool IsDescribed, const Holdings &Now);

  const Effects &Fx;
  const Conventions &Target;
  WordLayout Layout;
  TransferReader Reader;
  Register SP;
  std::vector<unsigned> Numbers; ///< By the target's word.
  std::vector<WordFacts> Words;  ///< By number.
  std::vector<Transfer> Transfers;
  SmallVector<Write, 16> Writes;

  // Of the instruction at hand.
  InstrIndex Instr;
  const MachineInstr *MI = nullptr;
  size_t FirstWrite = 0;
  bool IsSure = true;
};

} // namespace mirfix
