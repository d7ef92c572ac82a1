#include "values/Flow.h"

using namespace llvm;

namespace mirfix {

Flow::Flow(const Effects &Fx, ValueGraph &Graph)
    : Fx(Fx), Graph(Graph),
      HasPads(any_of(Fx.function(),
                     [](const MachineBasicBlock &MBB) {
                       return MBB.isEHPad() || MBB.isEHFuncletEntry();
                     })),
      Exits(Fx.blocks().size()) {}

CellIndex Flow::addCell(Node::Kind AtEntry, UnitIndex Unit) {
  Cells.push_back({AtEntry, Unit});
  return Cells.next() - 1;
}

NodeIndex Flow::entryValue(CellIndex Cell) {
  CellState &Own = Cells[Cell];
  if (Own.AtEntry != Node::Entry)
    return Own.AtEntry == Node::Untold ? ValueGraph::Untold
                                       : ValueGraph::Undefined;
  if (!Own.Entry.isValid())
    Own.Entry = Graph.add({Node::Entry, Cell});
  return Own.Entry;
}

void Flow::enter(BlockIndex Next) {
  Block = Next;
  WrittenHere.clear();
  SelectedHere.clear();
}

NodeIndex Flow::atTop(BlockIndex Top, CellIndex Cell) {
  auto [Known, IsNew] = Tops.try_emplace({Top, Cell});
  if (IsNew)
    OpenJoins.emplace_back(Top, Known->second = Graph.add({Node::Join, Cell}));
  return Known->second;
}

NodeIndex Flow::get(CellIndex Cell) {
  CellState &Own = Cells[Cell];
  if (std::exchange(Own.Block, Block) != Block)
    Own.Current = atTop(Block, Cell);
  return Own.Current;
}

NodeIndex Flow::getBeforeStep(CellIndex Cell) {
  if (!isWrittenInStep(Cell))
    return get(Cell);
  NodeIndex Before = Cells[Cell].BeforeStep;
  return Before.isValid() ? Before : atTop(Block, Cell);
}

void Flow::set(CellIndex Cell, NodeIndex Value, Condition RunsIf) {
  if (RunsIf) {
    Value = Graph.add({.Is = Node::Select, .Cell = Cell, .RunsIf = RunsIf},
                      {Value, Graph.given(get(Cell), RunsIf.opposite())});
    SelectedHere.push_back(Cell);
  }
  CellState &Own = Cells[Cell];
  if (std::exchange(Own.Step, Step) != Step)
    Own.BeforeStep = Own.Block == Block ? Own.Current : NodeIndex();
  if (std::exchange(Own.Writer, Block) != Block) {
    ++Own.Writers;
    WrittenHere.push_back(Cell);
  }
  Own.Block = Block;
  Own.Current = Own.Written = Value;
}

void Flow::recordExit(std::optional<BlockIndex> Only, Condition Known) {
  sort(WrittenHere);
  Exits[Block].push_back(
      {Only, unsigned(Values.size()), unsigned(WrittenHere.size())});
  for (CellIndex Cell : WrittenHere)
    Values.emplace_back(Cell, Graph.given(Cells[Cell].Current, Known));
}

void Flow::assume(Condition Known) {
  for (CellIndex Cell : SelectedHere)
    Cells[Cell].Current = Cells[Cell].Written =
        Graph.given(Cells[Cell].Current, Known);
  erase_if(SelectedHere, [&](CellIndex Cell) {
    return Graph[Cells[Cell].Current].Is != Node::Select;
  });
}

void Flow::leave(ArrayRef<BlockIndex> Also) {
  for (Exit &Way : Exits[Block])
    Way.AlsoAtEnd = is_contained(Also, *Way.Only);
  recordExit(std::nullopt, {});
}

NodeIndex Flow::atExit(BlockIndex From, const Exit &Way, CellIndex Cell) {
  ArrayRef Own = ArrayRef(Values).slice(Way.First, Way.Count);
  const auto *Found =
      partition_point(Own, [&](const auto &Each) { return Each.first < Cell; });
  return Found != Own.end() && Found->first == Cell ? Found->second
                                                    : atTop(From, Cell);
}

void Flow::addEntries(BlockIndex Top, CellIndex Cell,
                      SmallVectorImpl<NodeIndex> &Inputs) {
  UnitIndex Unit = Cells[Cell].Unit;
  if (Top != EntryBlock && Unit.isValid() && Fx.isSupplied(Top, Unit) &&
      Fx.block(Top).Reachable) {
    // The position tells it from what the caller left in the same cell.
    Inputs.push_back(
        Graph.add({.Is = Node::Entry, .Cell = Cell, .Position = 1}));
    return;
  }
  bool KnowsWriters = !Unit.isValid() || !HasPads;
  if (BlockIndex Only = Cells[Cell].Writer;
      KnowsWriters && Cells[Cell].Writers == 1 && Exits[Only].size() == 1 &&
      Fx.properlyDominates(Only, Top))
    return Inputs.push_back(Cells[Cell].Written);
  if (KnowsWriters && !Cells[Cell].Writers)
    return Inputs.push_back(entryValue(Cell));
  if (Top == EntryBlock)
    Inputs.push_back(entryValue(Cell));

  for (BlockIndex Pred : Fx.block(Top).Preds) {
    if (!Fx.block(Pred).Reachable || !Fx.hasPhysicalEdge(Pred, Top))
      continue;
    bool AtEnd = true;
    for (const Exit &Way : Exits[Pred]) {
      if (Way.Only == Top)
        AtEnd = Way.AlsoAtEnd;
      if (Way.Only == Top || (!Way.Only && AtEnd))
        Inputs.push_back(atExit(Pred, Way, Cell));
    }
  }
}

void Flow::finish() {
  SmallVector<NodeIndex> Inputs;
  for (const auto &[Phi, Sources] : Phis) {
    Inputs.clear();
    for (auto [Pred, Cell] : Sources)
      if (Fx.block(Pred).Reachable)
        Inputs.push_back(Cell.isValid() ? atExit(Pred, Exits[Pred].back(), Cell)
                                        : ValueGraph::Undefined);
    Graph.setInputs(Phi, Inputs);
  }
  while (!OpenJoins.empty()) {
    auto [Top, Join] = OpenJoins.back();
    OpenJoins.pop_back();
    Inputs.clear();
    addEntries(Top, Graph[Join].Cell, Inputs);
    Graph.setInputs(Join, Inputs);
  }
}

} // namespace mirfix
