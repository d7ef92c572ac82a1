// What is particular to a target. Each has one file in targets/, and the
// defaults here hold for any other.

#pragma once

#include "effects/Conditions.h"

#include "llvm/IR/Function.h"
#include "llvm/MC/MCRegister.h"

namespace mirfix {

struct TransferRule;

class Conventions {
public:
  static const Conventions &of(const MachineFunction &MF);
  virtual ~Conventions() = default;

  /// Whether the members of a bundle read before any of them writes, as in a
  /// Hexagon packet. Otherwise they run in order, as in an IT block.
  virtual bool hasParallelBundles() const { return false; }

  /// Whether a read in a packet gets what \p Writer, another member, writes.
  /// Nothing if only the `internal` flag can say.
  virtual std::optional<bool>
  takesNewValue(const MachineOperand & /*Read*/,
                const MachineInstr & /*Writer*/) const {
    return std::nullopt;
  }

  /// What a predicated instruction tests, if that is known.
  virtual std::optional<Predicate> predicateOf(const MachineInstr &) const {
    return std::nullopt;
  }

  /// Whether a return needs the caller's value of a register that was saved.
  virtual bool returnNeeds(const MachineInstr & /*Return*/,
                           MCRegister /*Saved*/, bool IsRestored) const {
    return IsRestored;
  }

  /// Whether the callers rely on a register that LLVM lists as callee-saved.
  virtual bool isPromised(const MachineFunction &, MCRegister) const {
    return true;
  }

  /// Whether an instruction needs only a part of this explicit operand.
  virtual bool readsOnlyInPart(const MachineOperand &) const { return false; }

  /// Whether each part of its one result depends only on the same part of those
  /// inputs that are as wide.
  virtual bool worksByLane(const MachineInstr &) const { return false; }
  /// Whether it inserts a lane into this part of its vector, or extracts one
  /// from another. The part then need not have a value.
  virtual bool ignoresPart(const MachineInstr &, unsigned /*Part*/) const {
    return false;
  }

  /// Whether nothing may come between the instruction and the one before it,
  /// as in an IT block that is no longer a bundle.
  virtual bool continuesGroup(const MachineInstr &) const { return false; }

  /// The register that a `returned` argument arrives in, if a this-return mask
  /// can preserve it.
  virtual MCRegister thisReturnRegister(const MachineFunction &) const {
    return {};
  }

  /// In order, for a target that has no instruction selector to ask.
  virtual SmallVector<MCRegister>
  argumentRegisters(const MachineFunction &) const {
    return {};
  }

  /// A register that counts as reserved unless the allocator has used it.
  virtual MCRegister perhapsReserved(const MachineFunction &) const {
    return {};
  }

  /// The register that decides whether the unit of \p Root is reserved.
  virtual MCRegister reservedWith(const MachineFunction &,
                                  MCRegister Root) const {
    return Root;
  }

  /// Whether features that a log does not record may turn on sub-register
  /// liveness.
  virtual bool mayTrackSubRegisters(const MachineFunction &) const {
    return false;
  }

  /// Whether a virtual register that has no def is to get one from a pass that
  /// may not have run yet.
  virtual bool isDefinedLater(const MachineFunction &, Register,
                              bool /*IsFromText*/) const {
    return false;
  }

  // For following values.

  /// The target's own moves, spills, pushes and pops. A target gets them when
  /// it is hunted clean; on any other a lost register of the caller is only a
  /// warning.
  virtual ArrayRef<TransferRule> transferRules() const { return {}; }
  bool isHunted() const { return !transferRules().empty(); }

  virtual MCRegister stackPointer(const MachineFunction &) const { return {}; }
  /// None if it is kept on the stack.
  virtual MCRegister returnAddress(const MachineFunction &) const { return {}; }
  /// Whether the callee may move the stack pointer, as one that pops its
  /// arguments does.
  virtual bool mayMoveStack(const MachineInstr &Call) const;
  virtual bool readsAsZero(StringRef /*Register*/) const { return false; }

  /// By the name of a smallest register: whether it counts as a word, or as
  /// two.
  virtual bool isWord(StringRef) const { return true; }
  virtual bool isTwoWords(StringRef) const { return false; }
  /// Whether a register has 8 bits, although its class is as wide as its spill.
  virtual bool keepsOneByte(StringRef) const { return false; }
  /// Whether an implicit def of a super-register is really written.
  virtual bool writesSuperRegister(const MachineInstr &) const { return false; }
};

const Conventions &aarch64Conventions();
const Conventions &armConventions();
const Conventions &blackfinConventions();
const Conventions &hexagonConventions();
const Conventions &mipsConventions();
const Conventions &powerPCConventions();
const Conventions &r600Conventions();
const Conventions &riscvConventions();
const Conventions &webAssemblyConventions();
const Conventions &x86Conventions();

// Targets keep their enumerations private, so registers and opcodes go by name.
MCRegister registerNamed(const MachineFunction &MF, StringRef Name);
StringRef registerName(const MachineFunction &MF, MCRegister Reg);
StringRef opcodeName(const MachineInstr &MI);

/// Null if the call is indirect, or goes to a mere symbol.
const llvm::Function *calledFunction(const MachineInstr &Call);
bool hasThisReturnMask(const MachineInstr &Call);

} // namespace mirfix
