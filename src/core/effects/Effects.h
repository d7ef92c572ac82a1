// The events of a MachineFunction, and the way back from them to it.

#pragma once

#include "effects/EventGraph.h"
#include "effects/Units.h"

namespace llvm {
class MachineDominatorTree;
} // namespace llvm

namespace mirfix {

class ConditionNumbering;

class Effects : public EventGraph {
public:
  Effects(const MachineFunction &MF, const Provenance &Origin);
  ~Effects();

  const MachineFunction &function() const { return MF; }
  const Provenance &provenance() const { return Origin; }
  const Units &units() const { return AllUnits; }

  const MachineInstr &instr(InstrIndex Index) const { return *Code[Index]; }
  const MachineInstr &instr(const Event &E) const { return instr(E.Instr); }
  const uint32_t *maskOf(const Event &Clobber) const {
    return instr(Clobber).getOperand(Clobber.Operand).getRegMask();
  }
  const MachineBasicBlock &basicBlock(BlockIndex Index) const {
    return *Layout[Index];
  }
  BlockIndex indexOf(const MachineBasicBlock &MBB) const {
    return BlockByNumber[MBB.getNumber()];
  }

  /// False for an unreachable block.
  bool properlyDominates(BlockIndex Above, BlockIndex Below) const;
  BlockIndex commonDominator(BlockIndex A, BlockIndex B) const;
  /// Of a reachable block other than the entry.
  BlockIndex immediateDominator(BlockIndex Block) const;

private:
  void findCallersRegisters();
  void addBlock(const MachineBasicBlock &MBB, ConditionNumbering &Conditions);
  void orderBlocks();
  void findSupplies(BlockIndex Block);
  void readSteps();
  EventIndex findSideExit(BlockIndex Block);
  void noteMask(const Event &Clobber);
  const llvm::MachineDominatorTree &dominators() const;

  const MachineFunction &MF;
  const Provenance &Origin;
  Units AllUnits;
  IndexedVector<InstrIndex, const MachineInstr *> Code;
  IndexedVector<BlockIndex, const MachineBasicBlock *> Layout;
  std::vector<BlockIndex> BlockByNumber;
  llvm::DenseMap<const uint32_t *, unsigned> MaskIndices;
  mutable std::unique_ptr<llvm::MachineDominatorTree> Dominators;
};

} // namespace mirfix
