// What LLVM demands of virtual registers whether or not a read suffers: SSA
// form, and flags only where they mean something. Events do not record these.

#include "rules/RuleContext.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace mirfix {

/// A block can fall into the next without saying so, and LLVM accepts that.
static bool mayFallInto(const MachineBasicBlock &From,
                        const MachineBasicBlock &To) {
  return From.getNextNode() == &To &&
         (From.empty() || !From.back().isBarrier());
}

static void checkPhi(RuleContext &C, InstrIndex Phi) {
  const MachineInstr &MI = C.Fx.instr(Phi);
  const MachineBasicBlock &MBB = *MI.getParent();
  BlockIndex Block = C.Fx.facts(Phi).Block;
  Register Result = MI.getOperand(0).getReg();

  SmallPtrSet<const MachineBasicBlock *, 8> Named;
  for (unsigned Operand = 2; Operand < MI.getNumOperands(); Operand += 2)
    Named.insert(MI.getOperand(Operand).getMBB());
  bool IsComplete = true;
  SmallPtrSet<const MachineBasicBlock *, 8> Preds;
  for (BlockIndex Pred : C.Fx.block(Block).Preds) {
    const MachineBasicBlock *From = &C.Fx.basicBlock(Pred);
    if (!Preds.insert(From).second || Named.contains(From) ||
        !C.Fx.block(Block).Reachable)
      continue;
    IsComplete = false;
    Finding &New = C.report(C.Fx.siteOf(Phi, 0), Result);
    New.Message = formatted("the PHI of {} has no input for its predecessor {}",
                            New.Register, C.blockName(Pred));
    New.Fix.Summary = "which value was meant cannot be told";
  }

  for (unsigned Operand = 2; Operand < MI.getNumOperands(); Operand += 2) {
    const MachineBasicBlock &From = *MI.getOperand(Operand).getMBB();
    if (Preds.contains(&From))
      continue;
    Site Where = C.Fx.siteOf(Phi, Operand);
    Finding &New = C.report(Where, Result);
    New.Message = formatted(
        "the PHI of {} has an input for {}, which is no predecessor of {}",
        New.Register, C.blockName(C.Fx.indexOf(From)), C.blockName(Block));
    if (!IsComplete || MBB.pred_empty() || mayFallInto(From, MBB))
      New.Fix.Summary = "the input may be meant for an edge that lacks one";
    else
      C.offer(New, "remove the input",
              {edits::removeOperand(C.Fx.siteOf(Phi, Operand - 1)),
               edits::removeOperand(Where)});
  }
}

/// LLVM looks for such an input in the list of the PHI's own block.
static void checkPhysicalInputs(RuleContext &C, InstrIndex Phi) {
  const MachineInstr &MI = C.Fx.instr(Phi);
  for (const MachineOperand &MO : MI.all_uses()) {
    if (!MO.getReg().isPhysical() || MO.isUndef() ||
        MI.getParent()->isLiveIn(MO.getReg()))
      continue;
    Finding &New = C.report(C.Fx.siteOf(Phi, MO.getOperandNo()), MO.getReg());
    New.Message = formatted("a PHI cannot take the physical {}", New.Register);
    New.Fix.Summary = "the value needs a virtual register";
  }
}

static void checkSingleDefs(RuleContext &C) {
  const MachineRegisterInfo &MRI = C.Fx.function().getRegInfo();
  DenseMap<Register, Site> FirstDefs;
  for (InstrIndex Instr : C.Fx.instrs()) {
    for (const MachineOperand &MO : C.Fx.instr(Instr).all_defs()) {
      if (!MO.getReg().isVirtual() || MRI.hasOneDef(MO.getReg()))
        continue;
      Site Where = C.Fx.siteOf(Instr, MO.getOperandNo());
      auto [First, IsFirst] = FirstDefs.try_emplace(MO.getReg(), Where);
      if (IsFirst)
        continue;
      Finding &New = C.report(Where, MO.getReg());
      New.Message = formatted("{} is defined again, but the function is in SSA "
                              "form",
                              New.Register);
      New.Notes.push_back({First->second, "also defined here"});
      New.Fix.Summary = "which def each read means cannot be told";
    }
  }
}

static void checkBrokenSSA(RuleContext &C) {
  const MachineRegisterInfo &MRI = C.Fx.function().getRegInfo();
  if (!MRI.getNumVirtRegs())
    return;
  for (InstrIndex Instr : C.Fx.instrs()) {
    if (!C.Fx.instr(Instr).isPHI())
      continue;
    checkPhi(C, Instr);
    checkPhysicalInputs(C, Instr);
  }
  if (MRI.isSSA())
    checkSingleDefs(C);
}

extern constexpr Rule BrokenSSA{
    .Name = "broken-ssa",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "a PHI's inputs do not match the predecessors; a second def in "
               "SSA form",
    .Explanation =
        R"(A PHI needs an input for each predecessor and for no other block, and while the
function says 'isSSA', a virtual register has one def. The repair removes an
input that no edge can take, if every predecessor has its own. A missing or
physical input and a second def have no repair.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  %0:intregs = A2_tfrsi 1
bb.1:
  %1:intregs = PHI %0, %bb.0, %0, %bb.1)",
                .Right = R"(bb.0:
  %0:intregs = A2_tfrsi 1
bb.1:
  %1:intregs = PHI %0, %bb.0)"},
    .Check = checkBrokenSSA};

static void checkFlags(RuleContext &C, InstrIndex Instr,
                       const MachineOperand &MO) {
  const MachineRegisterInfo &MRI = C.Fx.function().getRegInfo();
  Register Reg = MO.getReg();
  auto Report = [&](Edit::FlagKind Flag, StringRef Place, bool ChangesNoRead) {
    Site Where = C.Fx.siteOf(Instr, MO.getOperandNo());
    Finding &New = C.report(Where, Reg);
    New.Message = formatted("'{}' is not allowed on {} {}",
                            edits::spelling(Flag), Place, New.Register);
    if (ChangesNoRead)
      C.offer(New, formatted("remove '{}'", edits::spelling(Flag)),
              {edits::removeFlag(Where, Flag)});
    else
      New.Fix.Summary = "without the flag it would read a value, and whether "
                        "that was meant cannot be told";
  };
  if (MO.isUndef() && MO.isDef() && !MO.getSubReg())
    Report(Edit::Undef, "a def of the whole of", /*ChangesNoRead=*/true);
  else if (MO.isUndef() && !MRI.getRegClassOrNull(Reg) &&
           MRI.getType(Reg).isValid())
    Report(Edit::Undef, "the generic register", /*ChangesNoRead=*/false);
  if (MO.isInternalRead() && MO.getParent()->isPHI())
    Report(Edit::Internal, "the PHI operand", MO.isDef() || MO.isUndef());
}

static void checkMisplacedFlag(RuleContext &C) {
  if (!C.Fx.function().getRegInfo().getNumVirtRegs())
    return;
  for (InstrIndex Instr : C.Fx.instrs())
    for (const MachineOperand &MO : C.Fx.instr(Instr).operands())
      if (MO.isReg() && MO.getReg().isVirtual())
        checkFlags(C, Instr, MO);
}

extern constexpr Rule MisplacedFlag{
    .Name = "misplaced-flag",
    .Level = Severity::Error,
    .Repair = Grade::Safe,
    .Summary = "'undef' on a whole virtual def or a generic register; "
               "'internal' on a PHI",
    .Explanation =
        R"(On a def, 'undef' says that the other lanes hold nothing, so it needs a
sub-register index. A generic register takes its undefined value from
G_IMPLICIT_DEF, and a PHI is never inside a bundle. The repair removes the
flag, unless that would make the operand read a value.)",
    .Example = {.Triple = "hexagon",
                .Wrong = R"(bb.0:
  undef %0:intregs = A2_tfrsi 1
  $r0 = COPY %0)",
                .Right = R"(bb.0:
  %0:intregs = A2_tfrsi 1
  $r0 = COPY %0)"},
    .Check = checkMisplacedFlag};

} // namespace mirfix
