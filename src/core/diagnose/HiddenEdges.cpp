#include "diagnose/HiddenEdges.h"

#include "effects/Operands.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Where the target says that the block's branches lead. Null stands for
/// falling out of the function.
SmallVector<const MachineBasicBlock *, 2>
branchTargets(const MachineBasicBlock &MBB) {
  MachineBasicBlock *Taken = nullptr, *Otherwise = nullptr;
  SmallVector<MachineOperand, 4> Condition;
  // It changes nothing unless it is allowed to.
  if (MBB.getParent()->getSubtarget().getInstrInfo()->analyzeBranch(
          const_cast<MachineBasicBlock &>(MBB), Taken, Otherwise, Condition,
          /*AllowModify=*/false) ||
      !Taken)
    return {};
  if (Condition.empty())
    return {Taken};
  return {Taken, Otherwise ? Otherwise : MBB.getNextNode()};
}

void addHiddenEdges(const Effects &Fx, BlockIndex Block,
                    std::vector<HiddenEdge> &Found) {
  const MachineBasicBlock &MBB = Fx.basicBlock(Block);
  SmallVector<const MachineBasicBlock *, 2> Seen;
  auto Check = [&](const MachineBasicBlock *To, Site Where, bool IsCertain) {
    // The target is asked last: its hook trusts the code to be well formed.
    if (MBB.isSuccessor(To) || is_contained(Seen, To) ||
        !(IsCertain || is_contained(branchTargets(MBB), To)))
      return;
    Seen.push_back(To);
    Found.push_back({Where, To ? std::optional(Fx.indexOf(*To)) : std::nullopt,
                     Where.Operand == Site::None});
  };
  std::optional<InstrIndex> LastBranch;
  for (InstrIndex Instr : Fx.block(Block).Instrs) {
    const MachineInstr &MI = Fx.instr(Instr);
    bool IsAsmGoto = MI.getOpcode() == TargetOpcode::INLINEASM_BR;
    if (!IsAsmGoto && !MI.isTerminator(Alone))
      continue;
    for (auto [Operand, MO] : enumerate(MI.operands())) {
      if (!MO.isMBB())
        continue;
      Check(MO.getMBB(), Fx.siteOf(Instr, Operand), IsAsmGoto);
      LastBranch = Instr;
    }
  }
  // Without a branch, the block may end in a call that never returns.
  if (LastBranch && !Fx.instr(*LastBranch).isBarrier(Alone))
    Check(MBB.getNextNode(), Fx.siteOf(*LastBranch), /*IsCertain=*/false);
}

} // namespace

std::vector<HiddenEdge> findHiddenEdges(const Effects &Fx) {
  std::vector<HiddenEdge> Found;
  for (BlockIndex Block : Fx.blocks())
    addHiddenEdges(Fx, Block, Found);
  return Found;
}

} // namespace mirfix
