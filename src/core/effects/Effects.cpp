#include "effects/Effects.h"

#include "llvm/CodeGen/MachineDominators.h"

using namespace llvm;

namespace mirfix {

Effects::~Effects() = default;

const MachineDominatorTree &Effects::dominators() const {
  if (!Dominators) {
    Dominators = std::make_unique<MachineDominatorTree>(
        const_cast<MachineFunction &>(MF));
    Dominators->updateDFSNumbers();
  }
  return *Dominators;
}

bool Effects::properlyDominates(BlockIndex Above, BlockIndex Below) const {
  return Blocks[Below].Reachable &&
         dominators().properlyDominates(Layout[Above], Layout[Below]);
}

BlockIndex Effects::immediateDominator(BlockIndex Block) const {
  // LLVM 19 takes no const block.
  auto *MBB = const_cast<MachineBasicBlock *>(Layout[Block]);
  return indexOf(*dominators().getNode(MBB)->getIDom()->getBlock());
}

BlockIndex Effects::commonDominator(BlockIndex A, BlockIndex B) const {
  if (A == B || !Blocks[B].Reachable || properlyDominates(A, B))
    return A;
  if (!Blocks[A].Reachable)
    return B;
  // LLVM 19 has no const form of this query.
  auto &Tree = const_cast<MachineDominatorTree &>(dominators());
  return indexOf(*Tree.findNearestCommonDominator(
      const_cast<MachineBasicBlock *>(Layout[A]),
      const_cast<MachineBasicBlock *>(Layout[B])));
}

} // namespace mirfix
