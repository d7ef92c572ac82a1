// What one operand does to one unit.

#pragma once

#include "support/Index.h"
#include "support/LLVM.h"

#include "llvm/CodeGen/Register.h"

namespace mirfix {

using UnitIndex = Index<struct UnitTag>;
using EventIndex = Index<struct EventTag>;
using InstrIndex = Index<struct InstrTag>;
using BlockIndex = Index<struct BlockTag>;

using UnitList = SmallVector<UnitIndex, 4>;
using UnitSet = IndexSet<UnitIndex>;
using EventList = SmallVector<EventIndex, 4>;
using EventSet = IndexSet<EventIndex>;

constexpr BlockIndex EntryBlock(0);

struct Event {
  enum Kind : uint8_t {
    Read,        ///< The instruction uses the value.
    Bookkeeping, ///< It must be live, and may hold anything.
    Kill,        ///< A flag says that nothing reads it later.
    Clobber,     ///< A register mask. It has no unit of its own.
    Write,       ///< It gets a value.
    Placeholder, ///< It becomes live, without a value.
    PassThrough, ///< It counts as defined, and keeps the value it had.
  };

  /// Why the operand is there, where that bears on a fault's cause.
  enum Purpose : uint8_t {
    Plain,
    PhiInput,     ///< Read at the end of a predecessor.
    CalleeSaved,  ///< A return hands it back, without an operand.
    LowBits,      ///< Of a `signext` or `zeroext` result: its lowest part.
    UpperBits,    ///< The rest of such a result.
    Decoration,   ///< Of a header, or a super-register that only notes a kill.
    OldValue,     ///< What a predicated def may keep.
    KeptLanes,    ///< What a def of a part of a virtual register keeps.
    InPart,       ///< The instruction needs only some of the register.
    FirstLanes,   ///< An `undef` def of a part of a virtual register.
    Scratch,      ///< A call's link register, or a clobber of inline assembly.
    SecondResult, ///< The instruction has more to do than this def.
    SideEffect,   ///< The same, and the def is implicit or optional, as flags
                  ///< are.
  };

  /// Where a use gets its value from, as seen from its bundle.
  enum Source : uint8_t {
    Outside,    ///< No other member writes it in time.
    Ambiguous,  ///< An earlier member of a packet does; `internal` decides.
    Beside,     ///< One does, but the read gets the old value all the same.
    Sometimes,  ///< It gets what a predicated member writes, if that runs.
    Inside,     ///< It gets what another member writes.
    Unmarkable, ///< The same, in a way that LLVM never marks `internal`.
  };

  UnitIndex Unit;
  InstrIndex Instr;
  unsigned Operand; ///< Site::None if there is none.
  Register Reg;
  Kind Does;
  Purpose Role = Plain;
  Source From = Outside;
  bool Dead : 1 = false;         ///< A def that says that nothing reads it.
  bool Conditional : 1 = false;  ///< A def that may leave the old value.
  bool ReadInBundle : 1 = false; ///< A def that another member reads.
  bool Internal : 1 = false;     ///< The operand is marked so.

  bool isUse() const { return Does == Read || Does == Bookkeeping; }
  bool isDef() const { return replacesValue() || Does == PassThrough; }
  bool replacesValue() const { return Does == Write || Does == Placeholder; }
  bool changesValue() const { return replacesValue() || Does == Clobber; }

  bool endsLife() const { return Does == Kill || Does == Clobber || Dead; }
  /// Whether it starts a life that owes nothing to what came before.
  bool startsLife() const { return replacesValue() && !Dead; }

  bool hasSameOperand(const Event &Other) const {
    return Instr == Other.Instr && Operand == Other.Operand && Reg == Other.Reg;
  }

  /// "read", "dead def" and so on.
  StringRef verb() const;
  void print(raw_ostream &Out) const;
  void dump() const { print(llvm::errs()); }
};

} // namespace mirfix
