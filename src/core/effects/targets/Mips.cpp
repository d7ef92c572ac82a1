#include "effects/Conventions.h"

#include "llvm/CodeGen/MachineOperand.h"

namespace mirfix {
namespace {

struct Mips : Conventions {
  /// The high half of a pair is written by way of the whole.
  bool readsOnlyToMerge(const MachineOperand &Tied) const override {
    return opcodeName(*Tied.getParent()).starts_with("MTHC1");
  }
};

} // namespace

const Conventions &mipsConventions() {
  static const Mips Own;
  return Own;
}

} // namespace mirfix
