// Reads a function into blocks, steps and events.

#include "effects/ConditionNumbering.h"
#include "effects/Operands.h"
#include "effects/Step.h"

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

static InstrFacts factsOf(const MachineInstr &MI) {
  InstrFacts Facts;
  Facts.Leaves = leavesFunction(MI);
  Facts.InPrologue = MI.getFlag(MachineInstr::FrameSetup);
  Facts.IsCall = MI.isCall(Alone);
  Facts.Saves = Facts.InPrologue || MI.mayStore(Alone);
  Facts.MayRestore =
      MI.mayLoad(Alone) || Facts.IsCall || MI.isCopy() || MI.isMoveReg(Alone);
  Facts.InEpilogue = MI.getFlag(MachineInstr::FrameDestroy);
  return Facts;
}

Effects::Effects(const MachineFunction &MF, const Provenance &Origin)
    : MF(MF), Origin(Origin), AllUnits(MF, Origin),
      BlockByNumber(MF.getNumBlockIDs()) {
  NumPhysicalUnits = AllUnits.numPhysical();
  NumUnits = AllUnits.size();
  findCallersRegisters();
  Blocks.reserve(MF.getNumBlockIDs());
  ConditionNumbering Conditions(AllUnits.conventions());
  for (const MachineBasicBlock &MBB : MF)
    addBlock(MBB, Conditions);
  orderBlocks();
  for (BlockIndex Block : blocks())
    findSupplies(Block);
  readSteps();
}

void Effects::findCallersRegisters() {
  Pristine = OnlySaved = UnitSet(NumPhysicalUnits);
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  BitVector PristineRegs = Frame.getPristineRegs(MF);
  for (unsigned Reg : PristineRegs.set_bits())
    AllUnits.addTo(Pristine, Reg);
  if (Frame.isCalleeSavedInfoValid())
    for (const CalleeSavedInfo &Info : Frame.getCalleeSavedInfo())
      AllUnits.addTo(OnlySaved, Info.getReg());
  AllUnits.addTo(OnlySaved, AllUnits.registerInfo().getRARegister());
  for (auto [Argument, Copy] : MF.getRegInfo().liveins())
    AllUnits.forEach(Argument, [&](UnitIndex Unit) { OnlySaved.erase(Unit); });
}

void Effects::addBlock(const MachineBasicBlock &MBB,
                       ConditionNumbering &Conditions) {
  Conditions.startBlock();
  BlockIndex Index = BlockByNumber[MBB.getNumber()] = Blocks.next();
  Layout.push_back(&MBB);
  BlockFacts &Block = Blocks.emplace_back();
  Block.Number = Origin.BlockIds.empty() ? MBB.getNumber()
                                         : Origin.BlockIds[Index.number()];
  Block.AlwaysLeaves = !MBB.succ_empty() && alwaysLeaves(MBB);
  Block.EnteredBySideExit = MBB.isEHPad() || MBB.isInlineAsmBrIndirectTarget();
  Block.Listed = Pristine;
  for (const auto &LiveIn : MBB.liveins_dbg())
    for (UnitIndex Unit : AllUnits.of(LiveIn))
      Block.Listed.insert(Unit);

  InstrIndex Head = Block.Instrs.Begin = Instrs.next();
  for (const MachineInstr &MI : MBB.instrs()) {
    Condition RunsIf = Conditions.next(MI);
    if (!isAnnotation(MI)) {
      Code.push_back(&MI);
      Instrs.emplace_back(factsOf(MI)).Block = Index;
      Instrs.back().RunsIf = RunsIf;
    }
    if (MI.isBundledWithSucc())
      continue;
    IndexRange<InstrIndex> Step{Head, Instrs.next()};
    for (InstrIndex Member : Step)
      Instrs[Member].Step = Step;
    Head = Step.End;
  }
  Block.Instrs.End = Instrs.next();
}

void Effects::orderBlocks() {
  if (MF.empty())
    return;
  for (const MachineBasicBlock *MBB :
       ReversePostOrderTraversal<const MachineFunction *>(&MF)) {
    Blocks[indexOf(*MBB)].Reachable = true;
    Order.push_back(indexOf(*MBB));
  }
  copy_if(blocks(), std::back_inserter(Order),
          [&](BlockIndex Block) { return !Blocks[Block].Reachable; });
  for (auto [Position, Block] : enumerate(Order)) {
    Blocks[Block].Order = Position;
    for (const MachineBasicBlock *Succ : Layout[Block]->successors()) {
      Blocks[Block].Succs.push_back(indexOf(*Succ));
      Blocks[indexOf(*Succ)].Preds.push_back(Block);
    }
  }
}

void Effects::findSupplies(BlockIndex Index) {
  BlockFacts &Block = Blocks[Index];
  const MachineBasicBlock &MBB = *Layout[Index];
  if (Index == EntryBlock || Block.Preds.empty() || MBB.isEHFuncletEntry())
    Block.Supplied = Block.Listed;
  else if (MBB.isEHPad())
    Block.Supplied = UnitSet(NumPhysicalUnits);

  const TargetLowering *Lowering = MF.getSubtarget().getTargetLowering();
  if (Index == EntryBlock) {
    for (UnitIndex Unit : OnlySaved)
      Block.Supplied.insert(Unit);
    for (auto [Argument, Copy] : MF.getRegInfo().liveins())
      AllUnits.addTo(Block.Supplied, Argument);
    for (Register Argument : Origin.Inferred.Registers)
      AllUnits.addTo(Block.Supplied, Argument);
  } else if (MBB.isEHPad() && Lowering) {
    const Function &F = MF.getFunction();
    const Constant *Personality =
        F.hasPersonalityFn() ? F.getPersonalityFn() : nullptr;
    AllUnits.addTo(Block.Supplied,
                   Lowering->getExceptionPointerRegister(Personality));
    AllUnits.addTo(Block.Supplied,
                   Lowering->getExceptionSelectorRegister(Personality));
  }
}

void Effects::noteMask(const Event &Clobber) {
  const uint32_t *Mask = maskOf(Clobber);
  auto [Known, IsNew] = MaskIndices.try_emplace(Mask, Masks.size());
  if (IsNew)
    Masks.push_back(AllUnits.clobberedBy(Mask));
  MaskOf[{Clobber.Instr, Clobber.Operand}] = Known->second;
}

/// The call that throws is the last one before the label that ends its range.
/// It has clobbered what it does by then, and has no result.
EventIndex Effects::findSideExit(BlockIndex Index) {
  BlockFacts &Block = Blocks[Index];
  if (none_of(Block.Succs,
              [&](BlockIndex Succ) { return Blocks[Succ].EnteredBySideExit; }))
    return Block.Events.End;
  std::optional<InstrIndex> LastCall, Labelled;
  for (InstrIndex Instr : Block.Instrs) {
    if (instr(Instr).isEHLabel())
      Labelled = LastCall;
    else if (instr(Instr).getOpcode() == TargetOpcode::INLINEASM_BR)
      LastCall = Labelled = Instr;
    else if (Instrs[Instr].IsCall && !Instrs[Instr].Leaves)
      LastCall = Instr;
  }
  std::optional<InstrIndex> Thrower = Block.Thrower =
      Labelled ? Labelled : LastCall;
  if (!Thrower)
    return Block.Events.End;
  auto IsResult = [&](const Event &E) {
    // The explicit defs of a statepoint are what the collector has moved.
    // Outlined code has written its own before its last call throws.
    return E.Instr == *Thrower && Instrs[E.Instr].IsCall && E.startsLife() &&
           E.Role != Event::Scratch && !callsOutlinedCode(instr(E)) &&
           instr(E).getOperand(E.Operand).isImplicit();
  };
  EventIndex Exit = Instrs[*Thrower].Position;
  while (Exit != Block.Events.End &&
         headOf(Events[Exit].Instr) == headOf(*Thrower) &&
         !IsResult(Events[Exit]))
    ++Exit;
  return Exit;
}

void Effects::readSteps() {
  DenseMap<BlockIndex, SmallVector<Event, 2>> PhiInputs;
  for (InstrIndex Instr : instrs())
    if (instr(Instr).isPHI())
      readPhiInputs(*this, Instr, [&](BlockIndex Pred, const Event &Input) {
        PhiInputs[Pred].push_back(Input);
      });

  Events.reserve(4 * Instrs.size());
  Step Current(*this);
  for (BlockIndex Index : blocks()) {
    BlockFacts &Block = Blocks[Index];
    Block.Events.Begin = Events.next();
    for (InstrIndex Head = Block.Instrs.Begin; Head != Block.Instrs.End;
         Head = step(Head).End) {
      for (InstrIndex Member : step(Head))
        Instrs[Member].Position = Events.next();
      Current.read(Head);
      Current.appendEffect(Events);
    }
    if (auto Inputs = PhiInputs.find(Index); Inputs != PhiInputs.end())
      append_range(Events, Inputs->second);
    Block.Events.End = Events.next();
    Block.SideExit = findSideExit(Index);
  }
  for (const Event &E : Events)
    if (E.Does == Event::Clobber)
      noteMask(E);
}

} // namespace mirfix
