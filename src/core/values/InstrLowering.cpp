#include "values/InstrLowering.h"

#include "effects/Operands.h"
#include "effects/Returns.h"
#include "support/Hash.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace mirfix::values {

static std::optional<int> objectOf(const MachineMemOperand &Access) {
  const auto *Object =
      dyn_cast_if_present<FixedStackPseudoSourceValue>(Access.getPseudoValue());
  return Object ? std::optional(Object->getFrameIndex()) : std::nullopt;
}

void InstrLowering::readMemory() {
  const MachineFrameInfo &Frame = Fx.function().getFrameInfo();
  New->FirstMemoryOperand = Into.MemoryOperands.size();
  New->NumMemoryOperands = MI->getNumMemOperands();
  for (const MachineMemOperand *Access : MI->memoperands()) {
    Into.MemoryOperands.push_back(*Access);
    if (Access->getValue() && !isa<Constant>(Access->getValue()))
      Into.IR = &Fx.function().getFunction();
    const PseudoSourceValue *Source = Access->getPseudoValue();
    std::optional<int> Object = objectOf(*Access);
    Instruction::Memory Own =
        Object && Frame.isSpillSlotObjectIndex(*Object) ? Instruction::Spill
        : Source && Source->isStack() &&
                none_of(MI->operands(), std::mem_fn(&MachineOperand::isFI))
            ? Instruction::Outgoing
            : Instruction::Ordinary;
    bool IsFirst = Access == MI->memoperands().front();
    New->Touches = IsFirst || New->Touches == Own ? Own : Instruction::Unsaid;
    New->IsVolatile |= Access->isVolatile() && MI->hasOneMemOperand();
    // The constant pool, jump tables and arguments have zones of their own.
    New->IsInvariant |= Source ? !Object && !Source->isStack() &&
                                     !Source->isConstantPool() &&
                                     !Source->isJumpTable()
                               : Access->isInvariant();
  }
  if ((Fx.facts(Current).InPrologue || Fx.facts(Current).InEpilogue) &&
      MI->memoperands_empty() && MI->mayLoadOrStore(Alone))
    New->Touches = Instruction::Spill;
  InCallSequence =
      TII.isFrameInstr(*MI) ? TII.isFrameSetup(*MI) : InCallSequence;
  if (InCallSequence && MI->mayStore(Alone) && !MI->isCall(Alone) &&
      MI->getDesc().hasImplicitDefOfPhysReg(Into.StackPointer.Reg))
    New->Touches = Instruction::Pushed;
}

bool InstrLowering::setsProgramCounter() const {
  return !MI->isTerminator(Alone) && MI->getNumExplicitDefs() &&
         TRI.getProgramCounter() &&
         MI->getOperand(0).getReg() == TRI.getProgramCounter();
}

/// LLVM does not describe X86's UIRET as a return.
static bool endsEpilogue(const MachineInstr &MI) {
  const MachineInstr *Previous = MI.getPrevNode();
  return !MI.getNextNode() && !MI.getFlags() && !MI.isCall(Alone) &&
         MI.hasUnmodeledSideEffects() && Previous &&
         Previous->getFlag(MachineInstr::FrameDestroy);
}

/// Hardening returns by a jump, and ARM's interrupt handlers by a subtraction.
bool InstrLowering::jumpsOut() const {
  const InstrFacts &Facts = Fx.facts(Current);
  if (Fx.block(Facts.Block).Succs.empty())
    return MI->isIndirectBranch(Alone) || setsProgramCounter() ||
           endsEpilogue(*MI);
  auto IsGoneTo = [](const MachineBasicBlock *Next) {
    return Next->hasAddressTaken();
  };
  return MI->isIndirectBranch(Alone) && Facts.RunsIf &&
         none_of(MI->getParent()->successors(), IsGoneTo) &&
         all_of(Into.Tables, [](const auto &Table) { return Table.empty(); });
}

/// ARM probes the stack for an alloca, and then moves it as a prologue does.
static bool probesStack(const MachineInstr &Call) {
  return any_of(make_range(Call.getIterator(), Call.getParent()->instr_end()),
                [](const MachineInstr &Later) {
                  return Later.getFlag(MachineInstr::FrameSetup);
                });
}

void InstrLowering::readFlags() {
  const InstrFacts &Facts = Fx.facts(Current);
  New->Block = Facts.Block;
  New->Opcode = MI->getOpcode();
  New->Leaves = Facts.Leaves || jumpsOut();
  New->Calls = Facts.IsCall || (Facts.Leaves && !MI->isReturn(Alone));
  New->Branches = !New->Leaves && MI->isBranch(Alone);
  New->Throws = Fx.block(Facts.Block).Thrower == Current;
  // Stack probes, instrumentation and outlined code are parts of the function.
  bool IsOrdinary = hasMask(*MI) ||
                    (New->Calls && !Facts.InEpilogue && !probesStack(*MI) &&
                     any_of(MI->explicit_uses(), [](const MachineOperand &MO) {
                       return MO.isGlobal() || (MO.isReg() && MO.getReg());
                     }));
  New->IsHelper =
      New->Calls && (callsOutlinedCode(*MI) ||
                     (!Facts.Leaves && (Facts.InPrologue || !IsOrdinary)));
  New->HasEffect = New->IsHelper || MI->isInlineAsm() ||
                   (MI->mayStore(Alone) && New->Touches != Instruction::Spill);
  New->MayMoveStack = Facts.IsCall && !Facts.Leaves && Into.FrameIsFinal &&
                      Target.mayMoveStack(*MI);
  // No pass knows more of it than its operands, as of a callee.
  New->IsSealed =
      MI->isInlineAsm() && none_of(seq(MI->getNumOperands()), [&](unsigned At) {
        int Flag = At > InlineAsm::MIOp_FirstOperand
                       ? MI->findInlineAsmFlagIdx(At)
                       : -1;
        return Flag >= 0 &&
               InlineAsm::Flag(MI->getOperand(Flag).getImm()).isMemKind();
      });
  New->NoSignedWrap = MI->getFlag(MachineInstr::NoSWrap);
  New->NoUnsignedWrap = MI->getFlag(MachineInstr::NoUWrap);
  New->IsPliable =
      MI->getFlags() & (MachineInstr::FmReassoc | MachineInstr::FmContract |
                        MachineInstr::FmNsz | MachineInstr::FmNoNans);
  if (const Function *Callee = New->Calls ? calledFunction(*MI) : nullptr;
      Callee && Callee->getReturnType()->isIntegerTy()) {
    bool IsSigned = Callee->hasRetAttribute(Attribute::SExt);
    if (IsSigned || Callee->hasRetAttribute(Attribute::ZExt))
      New->Result = {
          uint8_t(std::min(64U, Callee->getReturnType()->getIntegerBitWidth())),
          IsSigned};
  }
}

/// A predicate is a code and a register that LLVM marks so, or else what the
/// target's conventions find.
void InstrLowering::findPredicate() {
  Tested = nullptr;
  unsigned Code = 0;
  for (auto [At, Info] : enumerate(MI->getDesc().operands())) {
    if (At >= MI->getNumExplicitOperands() || !Meanings.Entries->holds(0))
      break;
    const MachineOperand &MO = MI->getOperand(At);
    IsTaken[At] = Info.isPredicate() || Info.isOptionalDef();
    if (Info.isPredicate() && MO.isImm())
      Code = MO.getImm();
    else if (Info.isPredicate() && MO.isReg() && MO.getReg())
      Tested = &MO;
  }
  if (!Tested && Fx.facts(Current).RunsIf)
    if (std::optional<Predicate> Own = Target.predicateOf(*MI);
        Own && Own->Tested->getReg()) {
      Tested = Own->Tested;
      Code = Own->Code;
    }
  if (!Meanings.Entries->holds(Code)) {
    Tested = nullptr;
    New->IsPliable |= Fx.facts(Current).RunsIf && !New->Branches;
  }
  if (Tested)
    IsTaken[Tested->getOperandNo()] = true;
  New->PredicateCode = Tested ? Code : 0;
}

void InstrLowering::addCopy(Operand To, Operand From) {
  Into.Operands.insert(Into.Operands.end(), {To, From});
  for (const Operand &Each : {To, From})
    if (Each.Index != Operand::None)
      IsTaken[Each.Index] = true;
  New->Is = Instruction::Copies;
}

bool InstrLowering::addPseudo() {
  auto At = [&](unsigned Position) { return lower(MI->getOperand(Position)); };
  auto Part = [&](unsigned Position, unsigned IndexAt) {
    const MachineOperand &MO = MI->getOperand(Position);
    unsigned Index = MI->getOperand(IndexAt).getImm();
    Operand Result = At(Position);
    Result.Bytes =
        Index >= TRI.getNumSubRegIndices()
            ? ByteRange()
            : registerOperand(MO.getReg(),
                              TRI.composeSubRegIndices(MO.getSubReg(), Index))
                  .Bytes;
    return Result;
  };
  if (MI->isPHI()) {
    for (unsigned Position : seq(MI->getNumExplicitOperands()))
      push(Position);
    New->Is = Instruction::Phi;
  } else if (MI->isCopy() ||
             (MI->isKill() && MI->getNumOperands() > 1 &&
              MI->getOperand(0).isReg() && MI->getOperand(1).isReg() &&
              MI->getOperand(0).getReg().isVirtual())) {
    addCopy(At(0), At(1));
  } else if (MI->isExtractSubreg()) {
    addCopy(At(0), Part(1, 2));
  } else if (MI->isInsertSubreg() || MI->isSubregToReg()) {
    addCopy(At(0), MI->isInsertSubreg() ? At(1) : Operand());
    addCopy(Part(0, 3), At(2));
  } else if (MI->isRegSequence()) {
    addCopy(At(0), Operand());
    for (unsigned From = 1; From + 1 < MI->getNumExplicitOperands(); From += 2)
      addCopy(Part(0, From + 1), At(From));
  } else if (MI->isMetaInstruction(Alone) || MI->isBundle() ||
             TII.isFrameInstr(*MI)) {
    New->Is = Instruction::Nothing;
    New->IsLeftOutSpill = MI->isKill() && MI->all_defs().empty();
  } else {
    return false;
  }
  return true;
}

bool InstrLowering::addDescribed(const Meaning &Entry) {
  SmallVector<unsigned, 8> Positions;
  for (unsigned At : seq(MI->getNumExplicitOperands()))
    if (!IsTaken[At])
      Positions.push_back(At);
  if (Positions.size() < Entry.NumOperands || (New->IsHelper && Entry.Calls))
    return false;
  auto Encoding = [&](unsigned At) {
    const MachineOperand &MO = MI->getOperand(At);
    return MO.isReg() && MO.getReg().isPhysical()
               ? TRI.getEncodingValue(MO.getReg())
               : 0;
  };
  if (Entry.HasList)
    stable_sort(
        drop_begin(Positions, Entry.NumOperands),
        [&](unsigned A, unsigned B) { return Encoding(A) < Encoding(B); });
  else
    Positions.truncate(Entry.NumOperands);
  for (unsigned At : Positions)
    push(At);
  New->Is = Instruction::Described;
  New->Entry = &Entry;
  if (Entry.Returns && !Entry.Calls && Fx.block(New->Block).Succs.empty()) {
    New->Leaves = true;
    New->Calls = New->Branches = false;
  }
  New->IsHelper |= New->Calls && !Entry.Calls;
  return true;
}

/// Its symbols, or else its registers, or else its numbers. A pseudo has other
/// operands too, which its expansion lacks.
void InstrLowering::addCallee() {
  auto Rank = [&](unsigned At) {
    const MachineOperand &MO = MI->getOperand(At);
    if (IsTaken[At] || MO.isRegMask())
      return 0;
    if (!MO.isReg())
      return MO.isImm() ? 1 : 3;
    return MO.isUse() && MO.getReg() && At < MI->getDesc().getNumOperands() ? 2
                                                                            : 0;
  };
  auto Positions = seq(MI->getNumExplicitOperands());
  int Best = 1;
  for (unsigned At : Positions)
    Best = std::max(Best, Rank(At));
  for (unsigned At : Positions)
    if (Rank(At) == Best)
      push(At);
}

/// For an opcode that has no entry.
bool InstrLowering::addKnownToLLVM() {
  // They wrap another opcode.
  if (is_contained(
          {TargetOpcode::PATCHABLE_RET, TargetOpcode::PATCHABLE_TAIL_CALL},
          MI->getOpcode()))
    return false;
  if (New->Calls || New->Leaves) {
    New->Is = New->IsHelper ? Instruction::Opaque : Instruction::Transfer;
    if (New->Calls && !New->IsHelper)
      addCallee();
    return true;
  }
  if (New->Branches && !MI->isIndirectBranch(Alone) &&
      (Tested || (MI->isBarrier(Alone) && !Fx.facts(Current).RunsIf))) {
    New->Is = Instruction::Jump;
    return true;
  }
  if (auto Copy = !New->IsPliable && !MI->mayLoadOrStore(Alone)
                      ? TII.isCopyInstr(*MI)
                      : std::nullopt;
      Copy && Copy->Destination->isReg() && Copy->Source->isReg()) {
    addCopy(lower(*Copy->Destination), lower(*Copy->Source));
    return true;
  }
  if (New->Touches != Instruction::Spill || !MI->hasOneMemOperand())
    return false;
  const MachineMemOperand &Access = *MI->memoperands().front();
  int Slot = 0;
  Register Reg = Access.isStore() ? TII.isStoreToStackSlot(*MI, Slot)
                                  : TII.isLoadFromStackSlot(*MI, Slot);
  if (!Reg)
    Reg = Access.isStore() ? TII.isStoreToStackSlotPostFE(*MI, Slot)
                           : TII.isLoadFromStackSlotPostFE(*MI, Slot);
  const auto *Value =
      find_if(MI->explicit_operands(), [&](const MachineOperand &MO) {
        return MO.isReg() && MO.getReg() == Reg &&
               MO.isUse() == Access.isStore();
      });
  bool IsPlain = Reg && Value != MI->explicit_operands().end() &&
                 !Access.getOffset() &&
                 MI->getNumExplicitDefs() == Access.isLoad();
  if (!Access.getSize().hasValue() || Access.getSize().isScalable() ||
      (!IsPlain &&
       (!Access.isStore() || MI->getNumExplicitDefs() || Access.getOffset())))
    return false;
  // Any other store leaves something unknown in the slot.
  New->IsPliable |= !IsPlain;
  if (IsPlain)
    push(Value->getOperandNo());
  else
    Into.Operands.push_back({.Is = Operand::Immediate, .IsInexact = true});
  Into.Operands.push_back(
      {.Is = Operand::Object,
       .Number = uint64_t(*objectOf(Access) + Into.NumFixed)});
  Into.Operands.push_back(
      {.Is = Operand::Immediate,
       .Number = Access.getSize().getValue().getFixedValue()});
  New->Is = Instruction::Described;
  New->Entry =
      Access.isStore() ? &Meanings.Entries->Spill : &Meanings.Entries->Reload;
  return true;
}

void InstrLowering::add(InstrIndex Index) {
  Current = Index;
  MI = &Fx.instr(Index);
  New = &Into.Instrs.emplace_back();
  New->FirstOperand = Into.Operands.size();
  New->WithNext = Target.hasParallelBundles() && Index != Fx.step(Index).back();
  New->Block = Fx.facts(Index).Block;
  IsTaken.assign(MI->getNumOperands(), false);
  Tested = nullptr;
  if (!MI->isBundle()) {
    readMemory();
    readFlags();
    findPredicate();
  }
  // LLVM may leave the flags out of a predicate.
  bool LacksPredicate = !Tested && Fx.facts(Index).RunsIf &&
                        MI->mayStore(Alone) && !MI->isBundle();
  const Meaning *Entry = LacksPredicate || (New->Leaves && setsProgramCounter())
                             ? nullptr
                             : Meanings.Entries->of(MI->getOpcode());
  if (!(Entry && addDescribed(*Entry)) && !addPseudo() && !addKnownToLLVM()) {
    unsigned First = MI->getNumExplicitDefs(), Second = First + 1;
    New->Commutes =
        MI->isCommutable(Alone) && Second < MI->getNumExplicitOperands();
    New->IsPliable |= New->Touches == Instruction::Spill ||
                      TII.isAssociativeAndCommutative(*MI);
  }
  addTheRest();
  if (New->Entry)
    specialize();
  New->MayMoveStack |=
      New->Is == Instruction::Opaque && (Into.FrameIsFinal || !New->Calls) &&
      !MI->isInlineAsm() &&
      (MI->modifiesRegister(Into.StackPointer.Reg, &TRI) ||
       (Fx.facts(Index).InPrologue && (MI->isPseudo(Alone) || New->IsHelper)));
  // The address of a block or a thunk only stands for another.
  New->IsPliable |= any_of(Into.operandsOf(*New), [&](const Operand &Each) {
    return Each.IsInexact && (Each.Is == Operand::Block || New->Calls);
  });
  New->IsMacro =
      New->Is == Instruction::Opaque && !MI->isInlineAsm() &&
      (New->MayMoveStack || MI->usesCustomInsertionHook(Alone) ||
       (MI->isPseudo(Alone) && MI->getDesc().hasUnmodeledSideEffects()));
  bool Assigns = New->Entry && New->Entry->isAssignment() &&
                 Into.operandsOf(*New)[New->Entry->Body->Args[1]->Number].Is ==
                     Operand::Register;
  Assigns |= New->Entry && !MI->mayLoadOrStore(Alone) && TII.isCopyInstr(*MI);
  bool Spills = New->Is == Instruction::Described &&
                New->Touches == Instruction::Spill && !New->IsPliable;
  bool Jumps = New->Branches && !Tested && New->Is == Instruction::Jump;
  New->OnlyMoves =
      !New->Leaves &&
      (Assigns || Spills || Jumps || New->Is == Instruction::Nothing ||
       New->Is == Instruction::Copies || New->Is == Instruction::Phi);
  hash();
}

} // namespace mirfix::values
