#include "effects/Conventions.h"

#include "llvm/CodeGen/MachineInstr.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Where an instruction's TSFlags say so. The target's header is private.
enum FlagPosition {
  PredicatedFalse = 11,
  PredicatedNew = 12,
  TakesNewValue = 14,
  NewValueOperand = 16,
};

unsigned flag(const MachineInstr &MI, FlagPosition At, unsigned Bits = 1) {
  return MI.getDesc().TSFlags >> At & ((1U << Bits) - 1);
}

struct Hexagon : Conventions {
  bool hasParallelBundles() const override { return true; }

  /// The predicate is the first input, except in a compare-and-jump.
  std::optional<Predicate> predicateOf(const MachineInstr &MI) const override {
    if (MI.getNumExplicitOperands() == MI.getNumExplicitDefs() ||
        opcodeName(MI).starts_with("J4_") ||
        opcodeName(MI).starts_with("J2_jumprz") ||
        opcodeName(MI).contains("ez"))
      return std::nullopt;
    const MachineOperand &First = MI.getOperand(MI.getNumExplicitDefs());
    if (!First.isReg())
      return std::nullopt;
    return Predicate{&First, flag(MI, PredicatedFalse)};
  }

  /// The opcode says so: `.new` on the reader, or `.cur` or `.tmp` on a vector
  /// load.
  std::optional<bool> takesNewValue(const MachineOperand &Read,
                                    const MachineInstr &Writer) const override {
    const MachineInstr &MI = *Read.getParent();
    unsigned Operand = Read.getOperandNo();
    return (flag(MI, PredicatedNew) && Operand == MI.getNumExplicitDefs()) ||
           (flag(MI, TakesNewValue) &&
            Operand == flag(MI, NewValueOperand, 3)) ||
           opcodeName(Writer).contains("_cur") ||
           opcodeName(Writer).contains("_tmp");
  }
};

} // namespace

const Conventions &hexagonConventions() {
  static const Hexagon Own;
  return Own;
}

} // namespace mirfix
