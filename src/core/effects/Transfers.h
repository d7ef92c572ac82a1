// Where an instruction puts a value without computing with it. LLVM's own
// pseudos are described here, and each target's moves in its conventions.
// Whatever is left undescribed is an operation with results of its own.

#pragma once

#include "effects/Conventions.h"
#include "mirfix/model/Finding.h"

#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {

/// A register, or a window of one.
struct Place {
  Register Reg = {};
  unsigned SubReg = 0;
  unsigned Operand = Site::None;
  unsigned Offset = 0, Bytes = ~0U;

  Place part(unsigned Index, unsigned Size = 4) const {
    return {Reg, SubReg, Operand, Index * Size, Size};
  }
};

/// All transfers of an instruction read before any of them writes.
struct Transfer {
  enum Kind : uint8_t {
    Move,   ///< Data = Other. Without an Other, Data may hold anything.
    Sum,    ///< Data = Other + Amount. It only serves to follow addresses.
    Load,   ///< Data = [Other + Amount], or [Object + Amount].
    Store,  ///< The reverse.
    Return, ///< It jumps to Data, once it has written what it does.
  };

  Kind Does;
  Place Data, Other = {};
  int64_t Amount = 0;
  std::optional<int> Object = {}; ///< A frame index.
  bool IsAlternative = false;     ///< An arm of a select, after the first.
  bool SavesOrRestores = false;   ///< A push or a pop, and so no variable's.
};

/// What a target's rules write with. If an operand is not of the kind that a
/// rule asks for, the instruction stays undescribed.
class Description {
public:
  Description(const MachineInstr &MI, std::vector<Transfer> &Into)
      : MI(MI), Into(Into), First(Into.size()) {}
  ~Description() {
    if (Failed)
      Into.erase(Into.begin() + First, Into.end());
  }

  bool is(StringRef Part) const { return opcodeName(MI).contains(Part); }
  bool isReg(unsigned Operand) const {
    return Operand < MI.getNumOperands() && MI.getOperand(Operand).isReg();
  }
  int64_t imm(unsigned Operand);
  Place reg(unsigned Operand);
  Place named(StringRef Name) const {
    return {registerNamed(*MI.getMF(), Name)};
  }
  bool isZero(Place Where) const;
  void require(bool Holds) { Failed |= !Holds; }

  void move(Place To, Place From);
  /// For an operation that gives back an input which it gets twice.
  void moveIfAlike(Place To, unsigned One, unsigned Other);
  void select(Place To, unsigned Either, unsigned Or);
  void sum(Place To, Place From, int64_t Amount) {
    add({Transfer::Sum, To, From, Amount});
  }
  /// A load or a store, as the instruction is. \p Base may be a frame index.
  Transfer &access(Place Data, unsigned Base, int64_t Offset);
  /// The same, for a push or a pop.
  void stack(Transfer::Kind Does, Place Data, Place Base, int64_t Offset) {
    add({Does, Data, Base, Offset}).SavesOrRestores = true;
  }
  void returnTo(Place Address) { add({Transfer::Return, Address}); }
  Transfer::Kind direction() const {
    return MI.mayStore(MachineInstr::IgnoreBundle) ? Transfer::Store
                                                   : Transfer::Load;
  }

  const MachineInstr &MI;

private:
  Transfer &add(const Transfer &New) { return Into.emplace_back(New); }

  std::vector<Transfer> &Into;
  size_t First;
  bool Failed = false;
};

struct TransferRule {
  const char *Opcodes; ///< Glob patterns, with spaces between.
  void (*Describe)(Description &);
};

class TransferReader {
public:
  explicit TransferReader(const MachineFunction &MF);

  void read(const MachineInstr &MI, std::vector<Transfer> &Into);

  struct Table;

private:
  const TransferRule *ruleFor(const MachineInstr &MI);

  Table &Known;
};

/// The spill slots that the instruction's memory operands name, and where.
SmallVector<std::pair<int, int64_t>, 2> spillSlotsOf(const MachineInstr &MI);

} // namespace mirfix
