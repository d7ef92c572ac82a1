// A function in the core's own terms. It outlives the MachineFunction, and a
// dump, a log and a live pipeline all give the same one.

#pragma once

#include "effects/Effects.h"

#include <array>

namespace mirfix {

struct Snapshot {
  struct Instr {
    /// Hashes of what it says: all of it, without the opcode, and without the
    /// constants.
    size_t Exact, Operands, Registers;
    unsigned Opcode, Size;
    bool Predicated, IsPseudo, Loads, NamesFrameObject;

    std::array<size_t, 3> keys() const { return {Exact, Operands, Registers}; }
  };

  explicit Snapshot(const Effects &Fx);

  /// The unit here that has the name of \p Unit in \p Other.
  std::optional<UnitIndex> unitLike(const Snapshot &Other,
                                    UnitIndex Unit) const;
  void dump() const { Code.dump(); }

  EventGraph Code;
  IndexedVector<InstrIndex, Instr> Instrs;
  std::vector<size_t> VirtualNames;
};

} // namespace mirfix
