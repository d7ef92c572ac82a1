// A function as a list of events on units. This is the one place that gives
// operands and their flags a meaning; every analysis reads the events.
//
// A step is an instruction or a whole bundle. Its events come in the order in
// which they take effect: reads, kills, clobbers, defs. A PHI reads at the end
// of the predecessor.

#pragma once

#include "mirfix/analysis/Units.h"
#include "mirfix/model/Finding.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MachineDominatorTree;
} // namespace llvm

namespace mirfix {

struct Event {
  enum Kind : uint8_t {
    Read,        ///< The instruction uses the value.
    Mention,     ///< Bookkeeping: it must be live, and may hold anything.
    Kill,        ///< A flag says that nothing reads it later.
    Clobber,     ///< A register mask. Unit is the index of the mask.
    Write,       ///< It gets a value.
    Placeholder, ///< It becomes live, without a value.
    Carry,       ///< It counts as defined, and keeps the value it had.
  };
  /// The operands from here on are the callee-saved registers that a return
  /// reads without naming them.
  static constexpr unsigned Owed = 1U << 30;

  unsigned Unit;
  unsigned Instr;
  unsigned Operand;
  Kind Does;
  bool Dead = false; ///< A def that says that nothing reads it.
  bool Fed = false;  ///< A read of what another member of its bundle writes.

  bool isUse() const { return Does == Read || Does == Mention; }
  bool isDef() const { return Does >= Write; }
  bool isOwed() const { return Operand >= Owed; }
  bool hasSameOperand(const Event &Other) const {
    return Instr == Other.Instr && Operand == Other.Operand;
  }
};

/// The place in a block just before an event.
struct Point {
  unsigned Block;
  unsigned Position;

  auto operator<=>(const Point &) const = default;
};

struct BlockEffects {
  const MachineBasicBlock *MBB = nullptr;
  unsigned Begin = 0, End = 0;
  unsigned FirstInstr = 0, EndInstr = 0;
  /// Where control leaves for a landing pad or the target of an `asm goto`.
  unsigned SideExit = 0;
  SmallVector<unsigned, 2> Preds, Succs;
  BitVector Listed;   ///< Its live-ins, and the pristine registers.
  unsigned Order = 0; ///< In reverse post-order, unreachable blocks last.
  bool Reachable = false;
  bool AlwaysLeaves = false;
};

/// Whether liveness ignores the instruction, and a Site does not count it.
inline bool isAnnotation(const MachineInstr &MI) {
  return MI.isDebugInstr() || MI.isCFIInstruction();
}

/// A return or a tail call.
bool leavesFunction(const MachineInstr &MI);
bool isPredicated(const MachineInstr &MI);

class Effects {
public:
  Effects(const MachineFunction &MF, const Provenance &Origin);
  ~Effects();

  const MachineFunction &function() const { return MF; }
  const Provenance &provenance() const { return Origin; }
  const Units &units() const { return AllUnits; }

  ArrayRef<Event> events() const { return Events; }
  const Event &operator[](unsigned Index) const { return Events[Index]; }
  const BitVector &clobbered(const Event &Clobber) const {
    return Masks[Clobber.Unit];
  }
  /// The end of the run of uses of one operand that starts at \p Index.
  unsigned endOfUse(unsigned Index) const;

  ArrayRef<BlockEffects> blocks() const { return Blocks; }
  const BlockEffects &block(unsigned Index) const { return Blocks[Index]; }
  unsigned indexOf(const MachineBasicBlock &MBB) const {
    return BlockByNumber[MBB.getNumber()];
  }
  unsigned blockId(unsigned Index) const;
  ArrayRef<unsigned> reversePostOrder() const { return Order; }
  Point before(unsigned EventIndex) const;
  /// False for an unreachable block.
  bool properlyDominates(unsigned Above, unsigned Below) const;
  unsigned commonDominator(unsigned A, unsigned B) const;

  /// Calls \p Visit with the point from which each predecessor hands \p Unit
  /// to \p Block.
  template <typename Visitor>
  void forEachEntry(unsigned Block, unsigned Unit, Visitor Visit) const {
    if (Block != 0 && isSupplied(Block, Unit))
      return;
    for (unsigned Pred : Blocks[Block].Preds)
      if (AllUnits.isVirtual(Unit) || hasPhysicalEdge(Pred, Block))
        Visit(Point{Pred, exit(Pred, Block, AllUnits.isVirtual(Unit))});
  }
  unsigned exit(unsigned Pred, unsigned Succ, bool IsVirtual = false) const;
  /// Unreachable code owes nothing to reachable code, nor a return to what
  /// follows.
  bool hasPhysicalEdge(unsigned Pred, unsigned Succ) const {
    return (Blocks[Pred].Reachable || !Blocks[Succ].Reachable) &&
           (!Blocks[Pred].AlwaysLeaves || exit(Pred, Succ) != Blocks[Pred].End);
  }

  bool isListed(unsigned Block, unsigned Unit) const {
    return AllUnits.isVirtual(Unit) || Blocks[Block].Listed.test(Unit);
  }
  /// Whether the caller, the unwinder or the runtime provides the unit.
  bool isSupplied(unsigned Block, unsigned Unit) const;
  bool isPristine(unsigned Unit) const { return Pristine.test(Unit); }
  /// Whether it comes in only to be saved and handed back to the caller.
  bool isOnlySaved(unsigned Unit) const {
    return !AllUnits.isVirtual(Unit) && Saved.test(Unit) &&
           !Arguments.test(Unit);
  }

  unsigned numInstrs() const { return Instrs.size(); }
  const MachineInstr &instr(unsigned Index) const { return *Instrs[Index].MI; }
  const MachineInstr &instr(const Event &E) const { return instr(E.Instr); }
  /// The instructions of the step that holds \p Instr, as [first, end).
  std::pair<unsigned, unsigned> step(unsigned Instr) const;
  unsigned stepOf(unsigned Instr) const { return Instrs[Instr].Step; }
  /// The position of the first event of the instruction's step.
  unsigned positionOf(unsigned Instr) const { return Instrs[Instr].Position; }

  Register registerOf(const Event &E) const;
  Site siteOf(const Event &E) const;
  Site siteOf(unsigned Instr, unsigned Operand = Site::None) const {
    return {Instrs[Instr].Block, Instr, Operand};
  }

private:
  friend class StepReader;

  struct InstrPlace {
    const MachineInstr *MI;
    unsigned Block;
    unsigned Step;
    unsigned Position;
  };

  void findWhatComesFromOutside();
  void numberInstructions();
  void orderBlocks();
  void readSteps();
  const llvm::MachineDominatorTree &dominators() const;

  const MachineFunction &MF;
  const Provenance &Origin;
  Units AllUnits;
  std::vector<Event> Events;
  std::vector<BitVector> Masks;
  std::vector<BlockEffects> Blocks;
  std::vector<unsigned> BlockByNumber;
  std::vector<unsigned> Order;
  std::vector<InstrPlace> Instrs;
  BitVector Pristine, Saved, Arguments, FromUnwinder;
  mutable std::unique_ptr<llvm::MachineDominatorTree> Dominators;
};

} // namespace mirfix
