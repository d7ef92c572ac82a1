// Carries values from cell to cell through the blocks, and so builds the
// ValueGraph, as SSA construction on the fly does.
//
// Within a block each cell has a current node. A cell that the block has not
// written reads as a join, which finish() connects to what each predecessor
// had when control left it. A cell that one block alone writes needs no joins
// in the blocks that this one dominates, which keeps long ranges linear.

#pragma once

#include "effects/Effects.h"
#include "values/ValueGraph.h"

namespace mirfix {

class Flow {
public:
  Flow(const Effects &Fx, ValueGraph &Graph);

  /// \p AtEntry is Entry, Undefined or Untold. \p Unit is the cell's, if it is
  /// a physical register's.
  CellIndex addCell(Node::Kind AtEntry, UnitIndex Unit = {});
  NodeIndex entryValue(CellIndex Cell);

  void enter(BlockIndex Block);
  void startStep() { ++Step; }
  NodeIndex get(CellIndex Cell);
  /// For a cell that has one def, and a use that is not broken.
  NodeIndex getOnlyDef(CellIndex Cell) {
    return Cells[Cell].Writer.isValid() ? Cells[Cell].Written : get(Cell);
  }
  bool isWrittenInStep(CellIndex Cell) const {
    return Cells[Cell].Step == Step;
  }
  NodeIndex getBeforeStep(CellIndex Cell);
  void set(CellIndex Cell, NodeIndex Value, Condition RunsIf = {});

  /// Control may go to \p Succ here, and if so \p Known holds.
  void leaveFor(BlockIndex Succ, Condition Known) { recordExit(Succ, Known); }
  /// Whether a predicate decides what some cell holds.
  bool hasSelects() const { return !SelectedHere.empty(); }
  /// From here on \p Known holds.
  void assume(Condition Known);
  /// Control goes to the successors that it has not left for, and to \p Also.
  void leave(ArrayRef<BlockIndex> Also);

  /// Gives a PHI's node its inputs: cells at the end of blocks.
  void connect(NodeIndex Phi,
               SmallVector<std::pair<BlockIndex, CellIndex>, 2> Inputs) {
    Phis.emplace_back(Phi, std::move(Inputs));
  }
  void finish();

private:
  struct CellState {
    Node::Kind AtEntry;
    UnitIndex Unit;
    BlockIndex Block = {};  ///< In which Current holds.
    BlockIndex Writer = {}; ///< The last block that wrote it.
    NodeIndex Current = {}, BeforeStep = {}, Written = {}, Entry = {};
    unsigned Step = 0, Writers = 0;
  };
  /// What a block has written by the time that it is left.
  struct Exit {
    std::optional<BlockIndex> Only; ///< Otherwise it serves all other edges.
    unsigned First, Count;
    bool AlsoAtEnd = false;
  };

  void recordExit(std::optional<BlockIndex> Only, Condition Known);
  NodeIndex atTop(BlockIndex Block, CellIndex Cell);
  NodeIndex atExit(BlockIndex Block, const Exit &Way, CellIndex Cell);
  void addEntries(BlockIndex Block, CellIndex Cell,
                  SmallVectorImpl<NodeIndex> &Inputs);

  const Effects &Fx;
  ValueGraph &Graph;
  bool HasPads; ///< There the unwinder writes registers too.
  IndexedVector<CellIndex, CellState> Cells;
  IndexedVector<BlockIndex, SmallVector<Exit, 1>> Exits;
  std::vector<std::pair<CellIndex, NodeIndex>> Values; ///< Of the exits.
  llvm::DenseMap<std::pair<BlockIndex, CellIndex>, NodeIndex> Tops;
  std::vector<std::pair<BlockIndex, NodeIndex>> OpenJoins;
  std::vector<
      std::pair<NodeIndex, SmallVector<std::pair<BlockIndex, CellIndex>, 2>>>
      Phis;

  BlockIndex Block;
  unsigned Step = 1;
  std::vector<CellIndex> WrittenHere, SelectedHere;
};

} // namespace mirfix
