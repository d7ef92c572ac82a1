// Builds a Program: the frame, the blocks, and what comes in.

#include "effects/Operands.h"
#include "support/Hash.h"
#include "values/InstrLowering.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/EHPersonalities.h"

using namespace llvm;

namespace mirfix::values {

static bool pushes(const MachineFunction &MF, Register StackPointer) {
  return any_of(MF.getRegInfo().def_instructions(StackPointer),
                [](const MachineInstr &MI) { return MI.mayStore(Alone); });
}

static void readFrame(const MachineFunction &MF, Register Stack,
                      Program &Into) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  Into.NumFixed = Frame.getNumFixedObjects();
  Into.FrameIsFinal = Frame.isCalleeSavedInfoValid();
  Into.HasAllocas = Frame.hasVarSizedObjects();
  // The processor pushes a frame for it, and maybe an error code.
  bool IsHandler = MF.getFunction().getCallingConv() == CallingConv::X86_INTR;
  Into.HasFloatingObjects =
      IsHandler || MF.getFunction().hasFnAttribute("stackrealign") ||
      MF.getFunction().hasFnAttribute(Attribute::StackAlignment);
  Into.HasFloatingArguments = IsHandler || Frame.isFrameAddressTaken();
  Into.StackSize = Frame.getStackSize();
  const TargetFrameLowering *Lowering = MF.getSubtarget().getFrameLowering();
  Into.FrameOffset = Into.Target->Entries->FrameBase.value_or(
      Lowering ? -Lowering->getOffsetOfLocalArea() : 0);
  for (int Index = Frame.getObjectIndexBegin();
       Index != Frame.getObjectIndexEnd(); ++Index) {
    StackSlot &Slot = Into.Slots.emplace_back();
    if (Frame.isDeadObjectIndex(Index))
      continue;
    Slot.Offset = Frame.getObjectOffset(Index);
    Slot.Size = Frame.getObjectSize(Index);
    Slot.IsSpill = Frame.isSpillSlotObjectIndex(Index);
    Into.HasFloatingObjects |=
        Frame.getStackID(Index) ||
        (Lowering && Frame.getObjectAlign(Index) > Lowering->getStackAlign() &&
         Index >= 0);
  }
  // Offsets leave room for what the prologue pushes. If that is nothing, the
  // variables move up.
  if (Into.FrameIsFinal && Into.FrameOffset < 0 && !pushes(MF, Stack))
    for (auto [Index, Slot] : enumerate(Into.Slots))
      if (Index >= Into.NumFixed || Slot.Offset < 0)
        Slot.Offset -= Into.FrameOffset;
  for (int64_t Each = 0; Each != Frame.getLocalFrameObjectCount(); ++Each) {
    auto [Index, Offset] = Frame.getLocalFrameObjectMap(int(Each));
    Into.Slots[Index + Into.NumFixed].LocalOffset = Offset;
  }
}

/// Which argument is in which register is not known, so all keep the narrowest
/// promise. A log has no attributes, and is taken to promise bytes.
static Extension promiseOfArguments(const Effects &Fx) {
  Extension Narrowest;
  if (Fx.provenance().FromLog)
    return {8, false};
  for (const Argument &Each : Fx.function().getFunction().args())
    if ((Each.hasZExtAttr() || Each.hasSExtAttr()) &&
        Each.getType()->isIntegerTy()) {
      Narrowest.Bits = std::min<unsigned>(Narrowest.Bits,
                                          Each.getType()->getIntegerBitWidth());
      Narrowest.AllowsNegative &= Each.hasSExtAttr();
    }
  return Narrowest;
}

static bool storesArgument(const Effects &Fx, const MachineInstr &MI) {
  const MachineFunction &MF = Fx.function();
  return MI.mayStore(Alone) &&
         any_of(MI.explicit_uses(), [&](const MachineOperand &MO) {
           return MO.isReg() && MO.readsReg() && MO.getReg().isPhysical() &&
                  !Fx.units().isReserved(MO.getReg()) &&
                  none_of(MF.getFrameInfo().getCalleeSavedInfo(),
                          [&](const CalleeSavedInfo &Saved) {
                            return Fx.units().registerInfo().regsOverlap(
                                Saved.getReg(), MO.getReg());
                          });
         });
}

/// A stack map is for a runtime, which may change what it names. A call with a
/// marker for Objective-C's runtime is really two, and ARM's profiler pops
/// what it is passed.
static bool cannotRun(const MachineInstr &MI) {
  auto HasNoClass = [&](const MachineOperand &Def) {
    return Def.getReg().isVirtual() &&
           !MI.getMF()->getRegInfo().getRegClassOrNull(Def.getReg());
  };
  return MI.isPreISelOpcode() ||
         (MI.isCopy() && HasNoClass(MI.getOperand(0))) ||
         is_contained({TargetOpcode::STACKMAP, TargetOpcode::PATCHPOINT,
                       TargetOpcode::STATEPOINT},
                      MI.getOpcode()) ||
         (MI.isCall(Alone) &&
          (opcodeName(MI).contains("_RVMARKER") ||
           any_of(MI.operands(), [](const MachineOperand &MO) {
             return MO.isSymbol() &&
                    StringRef(MO.getSymbolName()).ends_with("__gnu_mcount_nc");
           })));
}

static void addBlock(const Effects &Fx, BlockIndex Index,
                     InstrLowering &Lowering, Program &Into) {
  const BlockFacts &Facts = Fx.block(Index);
  BasicBlock &Block = Into.Blocks.emplace_back();
  Block.Instrs = Facts.Instrs;
  Block.Succs = Facts.Succs;
  Block.Preds = Facts.Preds;
  Block.Number = Facts.Number;
  Block.IsReachable = Facts.Reachable;
  bool IsIndirect = false;
  for (InstrIndex Each : Facts.Instrs) {
    Lowering.add(Each);
    const Instruction &Instr = Into.Instrs[Each];
    Block.Text = mix(Block.Text, Instr.Text);
    Block.Body = Instr.Branches ? Block.Body : mix(Block.Body, Instr.Text);
    Block.Leaves |= Instr.Leaves;
    Block.HasPhis |= Instr.Is == Instruction::Phi;
    Block.HasGuards |= Instr.isGuarded();
    IsIndirect |= Instr.Branches && Fx.instr(Each).isIndirectBranch(Alone);
    bool SetsStack = false, ReadsData = false;
    for (const Operand &Own : Into.operandsOf(Instr)) {
      if (Own.Is == Operand::Block)
        Block.Targets.emplace_back(Own.Number);
      SetsStack |=
          Own.IsDef && !Own.IsImplicit && Own.Reg == Into.StackPointer.Reg;
      ReadsData |= Own.IsRead && !Own.IsReserved;
    }
    Into.HasAllocas |= SetsStack && ReadsData &&
                       !Fx.instr(Each).mayLoadOrStore(Alone) &&
                       !Fx.facts(Each).InPrologue && !Fx.facts(Each).InEpilogue;
    Into.HasFloatingObjects |=
        Fx.facts(Each).InPrologue && storesArgument(Fx, Fx.instr(Each));
    Into.CannotRun |= cannotRun(Fx.instr(Each));
  }
  for (auto [Number, Table] : enumerate(Into.Tables))
    if (IsIndirect && Block.Table == ~0U && !Table.empty() &&
        all_of(Table,
               [&](BlockIndex To) { return is_contained(Facts.Succs, To); })) {
      Block.Table = Number;
      append_range(Block.Targets, Table);
    }
  for (BlockIndex Succ : Facts.Succs) {
    if (Fx.block(Succ).EnteredBySideExit)
      Block.Targets.push_back(Block.Pad = Succ);
    // A block that falls off its end without this successor is unreachable.
    if (Succ == Index + 1)
      Block.Next = Succ;
  }
  if (Block.Next.isValid())
    Block.Targets.push_back(Block.Next);
  if (const MachineBasicBlock &MBB = Fx.basicBlock(Index); MBB.isEHPad())
    for (const auto &LiveIn : MBB.liveins_dbg())
      if (any_of(Fx.units().of(LiveIn.PhysReg),
                 [&](UnitIndex Unit) { return Fx.isSupplied(Index, Unit); }))
        Block.FromUnwinder.push_back(Lowering.registerOperand(LiveIn.PhysReg));
}

Program::Program(const Effects &Fx, const Declared &Claims,
                 ArrayRef<MeaningsFile> Extra)
    : Target(TargetMeanings::of(Fx.function(), Extra)), Wide(Fx, Claims),
      PointerBytes(
          std::min(8U, Fx.function().getDataLayout().getPointerSize())),
      OfArguments(promiseOfArguments(Fx)), IsFromLog(Fx.provenance().FromLog) {
  const MachineFunction &MF = Fx.function();
  const Function &IR = MF.getFunction();
  CannotRun =
      isThunk(MF.getName()) || MF.hasEHFunclets() ||
      (IR.hasPersonalityFn() &&
       isFuncletEHPersonality(classifyEHPersonality(IR.getPersonalityFn())));
  Register Stack = Fx.units().conventions().stackPointer(MF);
  if (const TargetLowering *Selector = MF.getSubtarget().getTargetLowering();
      Selector && !Stack)
    Stack = Selector->getStackPointerRegisterToSaveRestore();
  readFrame(MF, Stack, *this);
  InstrLowering Lowering(Fx, Claims, *this);
  StackPointer = Lowering.registerOperand(Stack);
  FramePointer = Fx.units().registerInfo().getFrameRegister(MF);
  Instrs.reserve(Fx.instrs().size());
  Operands.reserve(4 * size_t(Fx.instrs().size()));
  for (BlockIndex Block : Fx.blocks())
    addBlock(Fx, Block, Lowering, *this);
  if (!MF.empty())
    for (const auto &LiveIn : MF.front().liveins_dbg())
      if (any_of(Fx.units().of(LiveIn.PhysReg),
                 [&](UnitIndex Unit) { return !Fx.isOnlySaved(Unit); }))
        Arguments.push_back(Lowering.registerOperand(LiveIn.PhysReg));
  Lowering.finish();
}

} // namespace mirfix::values
