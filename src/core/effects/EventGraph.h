// A function as blocks of events on units. It holds nothing of LLVM's, so an
// analysis that takes it cannot read an operand, and a copy outlives the
// MachineFunction.
//
// A step is an instruction or a whole bundle. Its events come in the order in
// which they take effect: uses, kills, clobbers, defs. A PHI reads at the end
// of the predecessor.

#pragma once

#include "effects/Conditions.h"
#include "effects/Event.h"
#include "mirfix/model/Finding.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix {

/// The place in a block just before an event, or at the block's end.
struct Point {
  BlockIndex Block;
  EventIndex Position;

  auto operator<=>(const Point &) const = default;
};

struct BlockFacts {
  IndexRange<EventIndex> Events;
  IndexRange<InstrIndex> Instrs;
  /// Where control leaves for a landing pad or the target of an `asm goto`.
  EventIndex SideExit;
  std::optional<InstrIndex> Thrower; ///< The instruction that leaves there.
  /// The first predecessor is the one that leads back to the entry.
  SmallVector<BlockIndex, 2> Preds, Succs;
  UnitSet Listed;      ///< Its live-ins, and the pristine registers.
  UnitSet Supplied;    ///< By the caller, the unwinder or the runtime.
  unsigned Number = 0; ///< As in "bb.3".
  unsigned Order = 0;  ///< In reverse post-order, unreachable blocks last.
  bool Reachable = false;
  bool AlwaysLeaves = false; ///< It returns, although it has successors.
  bool EnteredBySideExit = false;
};

struct InstrFacts {
  BlockIndex Block;
  IndexRange<InstrIndex> Step;
  EventIndex Position; ///< Of its step's first event.
  Condition RunsIf;
  bool Leaves = false; ///< A return or a tail call.
  bool IsCall = false;
  bool Saves = false;      ///< It stores, or belongs to the prologue.
  bool MayRestore = false; ///< It loads, copies or calls.
  bool InPrologue = false, InEpilogue = false;
};

class EventGraph {
public:
  const IndexedVector<EventIndex, Event> &events() const { return Events; }
  const Event &operator[](EventIndex Index) const { return Events[Index]; }
  const UnitSet &clobbered(const Event &Clobber) const {
    return Masks[MaskOf.at({Clobber.Instr, Clobber.Operand})];
  }
  /// The uses of one operand, a unit each, that \p Use is among.
  IndexRange<EventIndex> usesOfOperand(EventIndex Use) const;

  unsigned numPhysicalUnits() const { return NumPhysicalUnits; }
  unsigned numUnits() const { return NumUnits; }
  bool isVirtual(UnitIndex Unit) const {
    return Unit.number() >= NumPhysicalUnits;
  }

  IndexRange<BlockIndex> blocks() const { return Blocks.indices(); }
  const BlockFacts &block(BlockIndex Index) const { return Blocks[Index]; }
  ArrayRef<BlockIndex> reversePostOrder() const { return Order; }
  Point top(BlockIndex Block) const {
    return {Block, Blocks[Block].Events.Begin};
  }
  Point bottom(BlockIndex Block) const {
    return {Block, Blocks[Block].Events.End};
  }
  Point before(EventIndex Index) const;
  Point after(EventIndex Index) const { return {blockOf(Index), Index + 1}; }
  BlockIndex blockOf(EventIndex Index) const { return before(Index).Block; }

  IndexRange<InstrIndex> instrs() const { return Instrs.indices(); }
  const InstrFacts &facts(InstrIndex Instr) const { return Instrs[Instr]; }
  const InstrFacts &facts(const Event &E) const { return Instrs[E.Instr]; }
  IndexRange<InstrIndex> step(InstrIndex Instr) const {
    return Instrs[Instr].Step;
  }
  InstrIndex headOf(InstrIndex Instr) const { return step(Instr).Begin; }
  Point afterStep(InstrIndex Instr) const;

  /// Where \p Pred hands its physical registers to \p Succ.
  Point exit(BlockIndex Pred, BlockIndex Succ) const {
    return Blocks[Succ].EnteredBySideExit ? Point{Pred, Blocks[Pred].SideExit}
                                          : bottom(Pred);
  }
  /// LLVM keeps virtual registers live to the end of the block on every edge.
  Point exit(BlockIndex Pred, BlockIndex Succ, UnitIndex Unit) const {
    return isVirtual(Unit) ? bottom(Pred) : exit(Pred, Succ);
  }
  /// Unreachable code owes nothing to reachable code, nor a return to what
  /// follows.
  bool hasPhysicalEdge(BlockIndex Pred, BlockIndex Succ) const {
    return (Blocks[Pred].Reachable || !Blocks[Succ].Reachable) &&
           (!Blocks[Pred].AlwaysLeaves || exit(Pred, Succ) != bottom(Pred));
  }
  /// Calls \p Visit with the point from which each predecessor hands \p Unit
  /// to \p Block.
  template <typename Visitor>
  void forEachEntry(BlockIndex Block, UnitIndex Unit, Visitor Visit) const {
    if (Block != EntryBlock && isSupplied(Block, Unit))
      return;
    for (BlockIndex Pred : Blocks[Block].Preds)
      if (isVirtual(Unit) || hasPhysicalEdge(Pred, Block))
        Visit(exit(Pred, Block, Unit));
  }

  bool isListed(BlockIndex Block, UnitIndex Unit) const {
    return isVirtual(Unit) || Blocks[Block].Listed.contains(Unit);
  }
  bool isSupplied(BlockIndex Block, UnitIndex Unit) const {
    return isVirtual(Unit) ? Block != EntryBlock && Blocks[Block].Preds.empty()
                           : Blocks[Block].Supplied.contains(Unit);
  }
  bool isPristine(UnitIndex Unit) const { return Pristine.contains(Unit); }
  /// Whether it comes in only to be saved and handed back to the caller.
  bool isOnlySaved(UnitIndex Unit) const { return OnlySaved.contains(Unit); }

  Site siteOf(const Event &E) const { return siteOf(E.Instr, E.Operand); }
  Site siteOf(InstrIndex Instr, unsigned Operand = Site::None) const {
    return {Instrs[Instr].Block.number(), Instr.number(), Operand};
  }
  static Site siteOf(BlockIndex Block, unsigned LiveIn = Site::None) {
    return {Block.number(), Site::None, LiveIn};
  }

  void print(raw_ostream &Out) const;
  void dump() const { print(llvm::errs()); }

protected:
  IndexedVector<EventIndex, Event> Events;
  IndexedVector<BlockIndex, BlockFacts> Blocks;
  IndexedVector<InstrIndex, InstrFacts> Instrs;
  std::vector<BlockIndex> Order;
  std::vector<UnitSet> Masks;
  llvm::DenseMap<std::pair<InstrIndex, unsigned>, unsigned> MaskOf;
  UnitSet Pristine, OnlySaved;
  unsigned NumPhysicalUnits = 0, NumUnits = 0;
};

} // namespace mirfix
