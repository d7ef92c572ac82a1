// The blocks and edges of Effects. Steps.cpp makes the events.

#include "mirfix/analysis/Effects.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirfix {

/// Shrink-wrapping can end a block in a tail call and keep its successor.
static bool alwaysLeaves(const MachineBasicBlock &MBB) {
  auto Only = MBB.getFirstTerminator();
  return Only != MBB.end() && !Only->isBundled() && leavesFunction(*Only) &&
         Only->isBarrier() && !isPredicated(*Only) && !Only->isEHScopeReturn();
}

Effects::Effects(const MachineFunction &MF, const Provenance &Origin)
    : MF(MF), Origin(Origin), AllUnits(MF, Origin) {
  findWhatComesFromOutside();
  numberInstructions();
  orderBlocks();
  readSteps();
}

Effects::~Effects() = default;

void Effects::findWhatComesFromOutside() {
  Pristine = Saved = Arguments = FromUnwinder =
      BitVector(AllUnits.numPhysical());
  auto Add = [&](BitVector &Set, Register Reg) {
    AllUnits.forEach(Reg, [&](unsigned Unit) { Set.set(Unit); });
  };

  const MachineFrameInfo &Frame = MF.getFrameInfo();
  BitVector PristineRegs = Frame.getPristineRegs(MF);
  for (unsigned Reg : PristineRegs.set_bits())
    Add(Pristine, Reg);
  if (Frame.isCalleeSavedInfoValid())
    for (const CalleeSavedInfo &Info : Frame.getCalleeSavedInfo())
      Add(Saved, Info.getReg());
  Add(Saved, AllUnits.registerInfo().getRARegister());
  for (auto [Reg, Copy] : MF.getRegInfo().liveins())
    Add(Arguments, Reg);

  const Function &F = MF.getFunction();
  const TargetLowering *Lowering = MF.getSubtarget().getTargetLowering();
  if (!Lowering || none_of(MF, std::mem_fn(&MachineBasicBlock::isEHPad)))
    return;
  const Constant *Personality =
      F.hasPersonalityFn() ? F.getPersonalityFn() : nullptr;
  Add(FromUnwinder, Lowering->getExceptionPointerRegister(Personality));
  Add(FromUnwinder, Lowering->getExceptionSelectorRegister(Personality));
}

void Effects::numberInstructions() {
  BlockByNumber.resize(MF.getNumBlockIDs());
  Blocks.reserve(MF.getNumBlockIDs());
  for (const MachineBasicBlock &MBB : MF) {
    unsigned Index = BlockByNumber[MBB.getNumber()] = Blocks.size();
    BlockEffects &Block = Blocks.emplace_back();
    Block.MBB = &MBB;
    Block.Listed = Pristine;
    for (const auto &LiveIn : MBB.liveins_dbg())
      for (unsigned Unit : AllUnits.of(LiveIn))
        Block.Listed.set(Unit);

    unsigned Step = Block.FirstInstr = Instrs.size();
    for (const MachineInstr &MI : MBB.instrs()) {
      if (!MI.isBundledWithPred())
        Step = Instrs.size();
      if (!isAnnotation(MI))
        Instrs.push_back({&MI, Index, Step, 0});
    }
    Block.EndInstr = Instrs.size();
    Block.AlwaysLeaves = !MBB.succ_empty() && alwaysLeaves(MBB);
  }
}

void Effects::orderBlocks() {
  if (MF.empty())
    return;
  for (const MachineBasicBlock *MBB :
       ReversePostOrderTraversal<const MachineFunction *>(&MF)) {
    Blocks[indexOf(*MBB)].Reachable = true;
    Order.push_back(indexOf(*MBB));
  }
  for (auto [Index, Block] : enumerate(Blocks))
    if (!Block.Reachable)
      Order.push_back(Index);
  // So a block's first predecessor is the one that leads back to the entry.
  for (auto [Position, Index] : enumerate(Order)) {
    Blocks[Index].Order = Position;
    for (const MachineBasicBlock *Succ : Blocks[Index].MBB->successors()) {
      Blocks[Index].Succs.push_back(indexOf(*Succ));
      Blocks[indexOf(*Succ)].Preds.push_back(Index);
    }
  }
}

unsigned Effects::endOfUse(unsigned Index) const {
  unsigned End = Index + 1;
  while (End != Events.size() && Events[End].isUse() &&
         Events[End].hasSameOperand(Events[Index]))
    ++End;
  return End;
}

unsigned Effects::blockId(unsigned Index) const {
  return Origin.BlockIds.empty() ? Blocks[Index].MBB->getNumber()
                                 : Origin.BlockIds[Index];
}

Point Effects::before(unsigned EventIndex) const {
  const InstrPlace &Place = Instrs[Events[EventIndex].Instr];
  if (!Place.MI->isPHI() || !Events[EventIndex].isUse())
    return {Place.Block, EventIndex};
  unsigned Operand = Events[EventIndex].Operand;
  return {indexOf(*Place.MI->getOperand(Operand + 1).getMBB()), EventIndex};
}

const MachineDominatorTree &Effects::dominators() const {
  if (!Dominators) {
    Dominators = std::make_unique<MachineDominatorTree>(
        const_cast<MachineFunction &>(MF));
    Dominators->updateDFSNumbers();
  }
  return *Dominators;
}

bool Effects::properlyDominates(unsigned Above, unsigned Below) const {
  return Blocks[Below].Reachable &&
         dominators().properlyDominates(Blocks[Above].MBB, Blocks[Below].MBB);
}

unsigned Effects::commonDominator(unsigned A, unsigned B) const {
  if (A == B || !Blocks[B].Reachable || properlyDominates(A, B))
    return A;
  if (!Blocks[A].Reachable)
    return B;
  return indexOf(
      *dominators().findNearestCommonDominator(Blocks[A].MBB, Blocks[B].MBB));
}

unsigned Effects::exit(unsigned Pred, unsigned Succ, bool IsVirtual) const {
  const MachineBasicBlock &To = *Blocks[Succ].MBB;
  // LLVM keeps virtual registers live to the end of the block on every edge.
  return !IsVirtual && (To.isEHPad() || To.isInlineAsmBrIndirectTarget())
             ? Blocks[Pred].SideExit
             : Blocks[Pred].End;
}

bool Effects::isSupplied(unsigned Index, unsigned Unit) const {
  const BlockEffects &Block = Blocks[Index];
  if (AllUnits.isVirtual(Unit))
    return Index != 0 && Block.Preds.empty();
  if (Index == 0)
    return Block.Listed.test(Unit) || Arguments.test(Unit) || Saved.test(Unit);
  if (Block.MBB->isEHPad() && FromUnwinder.test(Unit))
    return true;
  return (Block.Preds.empty() || Block.MBB->isEHFuncletEntry()) &&
         Block.Listed.test(Unit);
}

std::pair<unsigned, unsigned> Effects::step(unsigned Instr) const {
  unsigned End = Instr + 1;
  while (End != Instrs.size() && Instrs[End].Step == Instrs[Instr].Step)
    ++End;
  return {Instrs[Instr].Step, End};
}

Register Effects::registerOf(const Event &E) const {
  return E.isOwed() ? Register(E.Operand - Event::Owed)
                    : instr(E).getOperand(E.Operand).getReg();
}

Site Effects::siteOf(const Event &E) const {
  return siteOf(E.Instr, E.isOwed() ? Site::None : E.Operand);
}

} // namespace mirfix
