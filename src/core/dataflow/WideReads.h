// With sub-register liveness, which parts a function's reads of a wide register
// find live. It is kept from before a pass, to tell a part that the pass has
// cut off from one that was undefined all along.
//
// Facts: the physical parts that every read finds live, and the instructions
// that read a virtual register with undefined lanes. The allocator may keep
// another value in such a lane, and kill it just before. That looks like an
// early kill, so those instructions are remembered from pass to pass.
//
// Limits: it goes by the register and not by the path, so one legal read of a
// half excuses others.

#pragma once

#include "dataflow/Declared.h"

namespace mirfix {

class WideReads {
public:
  WideReads(const Effects &Fx, const Declared &Claims);

  /// Whether the use's register was read, and this part of it always live.
  bool alwaysHad(const Event &Use) const {
    return Read.contains(Use.Reg) && !Missed.contains(Use.Unit);
  }

  const llvm::DenseSet<InstrIndex> &readersOfUndefinedLanes() const {
    return ReadersOfUndefined;
  }
  /// For an instruction that was such a reader before the pass.
  void addReaderOfUndefinedLanes(InstrIndex Instr) {
    ReadersOfUndefined.insert(Instr);
  }

private:
  void findReadersOfUndefinedLanes(const Effects &Fx);

  llvm::DenseSet<Register> Read;
  llvm::DenseSet<UnitIndex> Missed;
  llvm::DenseSet<InstrIndex> ReadersOfUndefined;
};

} // namespace mirfix
