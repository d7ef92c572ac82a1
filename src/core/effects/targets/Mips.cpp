#include "effects/Conventions.h"

#include "llvm/CodeGen/MachineOperand.h"

namespace mirfix {
namespace {

struct Mips : Conventions {
  /// The high half of a pair is written by way of the whole.
  bool readsOnlyInPart(const MachineOperand &MO) const override {
    return MO.isTied() && opcodeName(*MO.getParent()).starts_with("MTHC1");
  }
};

} // namespace

const Conventions &mipsConventions() {
  static const Mips Instance;
  return Instance;
}

} // namespace mirfix
