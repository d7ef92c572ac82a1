// Successor lists that hide an edge from every analysis, LLVM's and ours.

#include "rules/RuleContext.h"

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

void checkBlock(RuleContext &C, BlockIndex Block) {
  const MachineBasicBlock &MBB = C.Fx.basicBlock(Block);
  SmallVector<const MachineBasicBlock *, 2> Reported;
  auto Check = [&](const MachineBasicBlock *To, Site Where, StringRef Verb,
                   bool IsCertain) {
    // The target is asked last: its hook trusts the code to be well formed.
    if (MBB.isSuccessor(To) || is_contained(Reported, To) ||
        !(IsCertain || is_contained(branchTargets(MBB), To)))
      return;
    Reported.push_back(To);
    Finding &New = C.report(Where, Register());
    New.Register.clear();
    New.Message =
        To ? formatted("{} {} {}, which is not among its successors",
                       C.blockName(Block), Verb, C.blockName(C.Fx.indexOf(*To)))
           : formatted("{} falls out of the function if the branch is not "
                       "taken",
                       C.blockName(Block));
    New.Fix.Summary = "whether the branch or the list is wrong cannot be told";
  };

  std::optional<InstrIndex> LastBranch;
  for (InstrIndex Instr : C.Fx.block(Block).Instrs) {
    const MachineInstr &MI = C.Fx.instr(Instr);
    bool IsAsmGoto = MI.getOpcode() == TargetOpcode::INLINEASM_BR;
    if (!IsAsmGoto && !MI.isTerminator(Alone))
      continue;
    for (auto [Operand, MO] : enumerate(MI.operands())) {
      if (!MO.isMBB())
        continue;
      Check(MO.getMBB(), C.Fx.siteOf(Instr, Operand), "branches to", IsAsmGoto);
      LastBranch = Instr;
    }
  }
  // Without a branch, the block may end in a call that never returns.
  if (LastBranch && !C.Fx.instr(*LastBranch).isBarrier(Alone))
    Check(MBB.getNextNode(), C.Fx.siteOf(*LastBranch), "falls through to",
          /*IsCertain=*/false);
}

void checkMissingSuccessor(RuleContext &C) {
  for (BlockIndex Block : C.Fx.blocks())
    checkBlock(C, Block);
}

} // namespace

extern constexpr Rule MissingSuccessor{
    .Name = "missing-successor",
    .Level = Severity::Error,
    .Repair = Grade::None,
    .Summary = "a branch leads to a block that is no successor",
    .Explanation =
        R"(Liveness follows the successor lists, so nothing keeps a value alive along an
edge that they leave out. Either the list or the branch is wrong, and mirfix
cannot tell which. It repairs nothing else in such a function, because it does
not know all the paths.)",
    .Example = {.Triple = "armv7-none-eabihf",
                .Wrong = R"(bb.0:
  successors: %bb.1
  liveins: $cpsr
  Bcc %bb.2, 0, killed $cpsr
bb.1:
  BX_RET 14, $noreg
bb.2:
  BX_RET 14, $noreg)",
                .Right = R"(bb.0:
  successors: %bb.1, %bb.2
  liveins: $cpsr
  Bcc %bb.2, 0, killed $cpsr
bb.1:
  BX_RET 14, $noreg
bb.2:
  BX_RET 14, $noreg)"},
    .Check = checkMissingSuccessor};

} // namespace mirfix
