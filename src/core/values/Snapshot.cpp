#include "values/Snapshot.h"

#include "values/Lowering.h"

using namespace llvm;

namespace mirfix {

Snapshot::Snapshot(const Effects &Fx, const Declared &Claims, Scope Covers)
    : Wide(Fx, Claims) {
  const MachineRegisterInfo &MRI = Fx.function().getRegInfo();
  IsSSA = MRI.isSSA() && MRI.getNumVirtRegs();
  for (InstrIndex Instr : Fx.instrs()) {
    BlockOf.push_back(Fx.facts(Instr).Block);
    Guards += Fx.facts(Instr).RunsIf && !Fx.instr(Instr).isBranch();
    IsGeneric |= Fx.instr(Instr).isPreISelOpcode();
  }
  for (BlockIndex Block : Fx.blocks()) {
    BlockNumbers.push_back(Fx.block(Block).Number);
    uint64_t Own = Fx.block(Block).AlwaysLeaves;
    auto Degree = [&](BlockIndex Each) {
      return mix(Fx.block(Each).Preds.size(), Fx.block(Each).Succs.size());
    };
    for (BlockIndex Succ : Fx.block(Block).Succs) {
      Own += mix(1, Succ.number());
      Paths += mix(Degree(Block), Degree(Succ));
    }
    Edges = mix(Edges, Own);
  }
  if (Fx.blocks().empty())
    return;
  lower(Fx, Claims, Covers, *this);
  HasVirtual = any_of(Cells, std::mem_fn(&CellFacts::IsVirtual));
  for (const WordRead &Read : Reads)
    Graph.solve(Read.Value);
  for (const HandedBack &Each : Returns)
    Graph.solve(Each.Value);
  if (Covers == Everything)
    hashInputs();
}

/// Then its offset means another address than the same offset did before.
bool Snapshot::followsWriteBack(OpIndex Op) const {
  return any_of(readsOf(Op), [&](const WordRead &Read) {
    ArrayRef<NodeIndex> Leaves = producers(Read).Leaves;
    const Node &Own = Graph[Leaves.front()];
    return Leaves.size() == 1 && Own.Is == Node::Result &&
           (Ops[Own.Op].Stores ||
            (Ops[Own.Op].Loads && Ops[Own.Op].Results.size() > 1)) &&
           !Ops[Own.Op].Ordered &&
           any_of(readsOf(Own.Op),
                  [&](const WordRead &Base) { return Base.Cell == Own.Cell; });
  });
}

/// A set counts as its least member, which a pass that copies a producer does
/// not change. The inputs are summed, since passes commute them.
void Snapshot::hashInputs() {
  for (OpIndex Op : Ops.indices())
    if ((Ops[Op].Loads || Ops[Op].Stores) && followsWriteBack(Op))
      Ops[Op].Hashes[0] = mix(Ops[Op].shape(), 1);
  for (unsigned Level = 1; Level != Operation::Depth; ++Level) {
    for (OpIndex Op : Ops.indices()) {
      uint64_t Sum = 0;
      for (const WordRead &Read : readsOf(Op)) {
        uint64_t Least = ~uint64_t(0);
        for (NodeIndex Leaf : producers(Read).Leaves) {
          const Node &Own = Graph[Leaf];
          if (Own.Literal)
            Least = std::min(Least, mix(2, *Own.Literal));
          else if (Own.Is == Node::Result)
            Least = std::min(Least,
                             mix(Ops[Own.Op].Hashes[Level - 1], Own.Position));
          else if (Own.Is == Node::Entry)
            Least = std::min(Least, mix(3, Cells[Own.Cell].Name));
        }
        Sum += Read.IsPredicate ? 0 : Least;
      }
      Ops[Op].Inputs = Sum;
      Ops[Op].Hashes[Level] = mix(Ops[Op].shape(), Sum);
    }
  }
}

void Snapshot::print(raw_ostream &Out) const {
  for (OpIndex Op : Ops.indices()) {
    Out << "instr " << Ops[Op].Instr.number() << ", opcode " << Ops[Op].Opcode
        << '\n';
    for (const WordRead &Read : readsOf(Op)) {
      Out << "  operand " << Read.Operand << " from";
      for (NodeIndex Leaf : producers(Read).Leaves) {
        const Node &Own = Graph[Leaf];
        if (Own.Is == Node::Result)
          Out << ' ' << Own.Instr.number();
        else
          Out << (Own.Is == Node::Entry ? " entry"
                  : Own.isNothing()     ? " nothing"
                                        : " untold");
      }
      Out << (producers(Read).Stale ? ", stale\n" : "\n");
    }
  }
}

} // namespace mirfix
