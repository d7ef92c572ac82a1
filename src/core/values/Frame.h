// Which loads and stores keep a register's value in the frame, and where.
//
// Only spill slots and save areas count: nothing else can reach them. Memory
// operands and pushes say which accesses those are, but the address comes from
// the instruction, so that a wrong offset shows.
//
// Facts: the registers that hold the entry's stack pointer plus a constant.
// Step: a copy or a sum passes that on, and any other def drops it. If that is
// the stack pointer, as after a realignment, it becomes a base of its own.
// Join: what all predecessors agree on.
//
// Limits: a slot that is not always reached from the same base goes by its
// name instead, and is Untold where one instruction names several.

#pragma once

#include "effects/Effects.h"
#include "effects/Transfers.h"

namespace mirfix {

struct Address {
  enum Kind : uint8_t {
    None,      ///< No slot.
    Untold,    ///< A slot, but which is not known.
    FromEntry, ///< From the stack pointer at the entry.
    FromDef,   ///< From what the instruction Base left in the stack pointer.
    FromBlock, ///< From the stack pointer at the top of the block Base.
    InSlot,    ///< In the stack object Base.
  };

  Kind Is = None;
  int Base = 0;
  int64_t Offset = 0;
  /// A store that nothing marks as a spill or a save lands here.
  bool IsStray = false;

  Address operator+(int64_t Bytes) const {
    return {Is, Base, int64_t(uint64_t(Offset) + Bytes)};
  }
  bool hasSameBase(const Address &Other) const {
    return Is == Other.Is && Base == Other.Base;
  }
  auto operator<=>(const Address &) const = default;
};

/// All transfers of a function.
class FunctionTransfers {
public:
  explicit FunctionTransfers(const Effects &Fx);

  ArrayRef<Transfer> all() const { return All; }
  ArrayRef<Transfer> of(InstrIndex Instr) const {
    return ArrayRef(All).slice(Starts[Instr],
                               Starts[Instr + 1] - Starts[Instr]);
  }
  size_t indexOf(const Transfer &Own) const { return &Own - All.data(); }

private:
  std::vector<Transfer> All;
  IndexedVector<InstrIndex, unsigned> Starts;
};

/// By transfer: the slot that it loads or stores, if any.
std::vector<Address> findSlots(const Effects &Fx,
                               const FunctionTransfers &Transfers);

} // namespace mirfix
