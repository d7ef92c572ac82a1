// A function in the core's own terms: its operations, and for each of their
// reads the producers that reach it. Copies, PHIs, selects, spills and reloads
// are no operations; values pass through them. It outlives the MachineFunction,
// and a dump, a log and a live pipeline all give the same one.

#pragma once

#include "dataflow/Declared.h"
#include "dataflow/WideReads.h"
#include "support/Hash.h"
#include "values/ValueGraph.h"

#include <array>

namespace mirfix {

using ReadIndex = Index<struct ReadTag>;

/// One word of an operand. Reserved registers have none.
struct WordRead {
  unsigned Operand;
  /// Tells the reads of an operation apart, whatever registers they are in.
  uint32_t Position;
  CellIndex Cell;
  NodeIndex Value;
  bool IsPredicate;
};

struct Operation {
  static constexpr unsigned Depth = 4;

  InstrIndex Instr;
  BlockIndex Block;
  IndexRange<ReadIndex> Reads;
  unsigned Opcode = 0;
  IndexRange<NodeIndex> Results = {}; ///< They lie among these nodes.
  /// Hashes of its opcode and constants, and then of those with its inputs, one
  /// level deeper each.
  std::array<uint64_t, Depth> Hashes = {};
  uint64_t Inputs = 0; ///< A hash of the inputs alone, at full depth.
  uint64_t ReadCells = 0, WrittenCells = 0; ///< Hashes of those that it names.
  bool Commutes = false, Loads = false, Stores = false, Predicated = false;
  bool Compares = false, Branches = false;
  bool Ordered = false; ///< No pass swaps two such, or makes one of them.
  bool Reloads = false; ///< It reads a slot in a way that was not followed.

  uint64_t shape() const { return Hashes.front(); }
};

struct CellFacts {
  uint64_t Name;  ///< The same in every snapshot of the function.
  UnitIndex Unit; ///< None for the frame.
  bool IsVirtual = false;
};

/// A word that a return hands back to the caller.
struct HandedBack {
  InstrIndex Return;
  Register Reg;
  CellIndex Cell; ///< In which the return finds it.
  NodeIndex Value, Wanted;
};

struct Snapshot {
  enum Scope { Everything, ReturnsOnly };

  Snapshot(const Effects &Fx, const Declared &Claims,
           Scope Covers = Everything);

  Producers producers(const WordRead &Read) const {
    return Graph.producers(Read.Value);
  }
  auto readsOf(OpIndex Op) const {
    IndexRange<ReadIndex> Own = Ops[Op].Reads;
    return ArrayRef<WordRead>(Reads).slice(Own.Begin.number(), Own.size());
  }
  Site siteOf(InstrIndex Instr, unsigned Operand = Site::None) const {
    return {BlockOf[Instr].number(), Instr.number(), Operand};
  }

  void print(raw_ostream &Out) const;
  void dump() const { print(llvm::errs()); }

  WideReads Wide;
  ValueGraph Graph;
  IndexedVector<OpIndex, Operation>
      Ops; ///< Of the reachable blocks, in layout order.
  IndexedVector<ReadIndex, WordRead> Reads;
  IndexedVector<CellIndex, CellFacts> Cells;
  std::vector<HandedBack> Returns;
  IndexedVector<InstrIndex, BlockIndex> BlockOf;
  IndexedVector<BlockIndex, unsigned> BlockNumbers;
  /// Hashes of the control-flow graph: as it is laid out, and whatever the
  /// layout.
  uint64_t Edges = 0, Paths = 0;
  unsigned Guards = 0; ///< How many instructions are predicated.
  bool HasVirtual = false, IsSSA = false, IsGeneric = false;

private:
  bool followsWriteBack(OpIndex Op) const;
  void hashInputs();
};

} // namespace mirfix
