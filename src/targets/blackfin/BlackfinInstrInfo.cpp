// Blackfin's copies and branches.

#include "BlackfinInstrInfo.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace mirfix;

#define GET_INSTRINFO_CTOR_DTOR
#include "BlackfinGenInstrInfo.inc"

/// The size of JUMPa, JUMPcc and JUMPncc in their short forms.
static constexpr int JumpBytes = 2;

BlackfinInstrInfo::BlackfinInstrInfo(const TargetSubtargetInfo &STI,
                                     const TargetRegisterInfo &TRI)
    : BlackfinGenInstrInfo(STI, TRI, Bfin::ADJCALLSTACKDOWN,
                           Bfin::ADJCALLSTACKUP) {}

std::optional<unsigned> BlackfinInstrInfo::findMove(Register Dst,
                                                    Register Src) const {
  static constexpr unsigned Moves[] = {
      Bfin::MOVE,      Bfin::SLL16i,      Bfin::MOVEaa,    Bfin::MOVEad,
      Bfin::MOVEal,    Bfin::MOVEah,      Bfin::MOVEax,    Bfin::MOVExd,
      Bfin::MOVExx,    Bfin::MOVECC_zext, Bfin::MOVECC_nz, Bfin::MOVECC_get,
      Bfin::MOVECC_put};
  for (unsigned Opcode : Moves)
    if (getRegClass(get(Opcode), 0)->contains(Dst) &&
        getRegClass(get(Opcode), 1)->contains(Src))
      return Opcode;
  return std::nullopt;
}

void BlackfinInstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                                    MachineBasicBlock::iterator Before,
                                    const DebugLoc &DL, Register Dst,
                                    Register Src, bool KillSrc,
                                    bool RenamableDst,
                                    bool RenamableSrc) const {
  auto Build = [&](unsigned Opcode) {
    return BuildMI(MBB, Before, DL, get(Opcode))
        .addDef(Dst, getRenamableRegState(RenamableDst));
  };
  auto Kill = getKillRegState(KillSrc);
  auto SrcFlags = Kill | getRenamableRegState(RenamableSrc);

  if (std::optional<unsigned> Opcode = findMove(Dst, Src)) {
    MachineInstrBuilder Move = Build(*Opcode).addReg(Src, SrcFlags);
    if (*Opcode == Bfin::SLL16i)
      Move.addImm(0);
    return;
  }

  // Moving a whole accumulator out would saturate, so copy its word.
  if (Register Word = TRI.getSubReg(Src, Bfin::lo32);
      Word && findMove(Dst, Word)) {
    Build(Bfin::MOVE).addReg(Word).addReg(Src, RegState::Implicit | Kill);
    return;
  }

  // Callers attach implicit operands to the instruction, so there must be one
  // even when nothing has to move.
  if (Dst == Src) {
    Build(TargetOpcode::KILL).addReg(Src, SrcFlags);
    return;
  }

  report_fatal_error(Twine("Blackfin has no instruction that copies $") +
                         StringRef(TRI.getName(Src)).lower() + " to $" +
                         StringRef(TRI.getName(Dst)).lower(),
                     /*gen_crash_diag=*/false);
}

static bool isConditionalJump(const MachineInstr &MI) {
  return (MI.getOpcode() == Bfin::JUMPcc || MI.getOpcode() == Bfin::JUMPncc) &&
         MI.getOperand(1).isMBB();
}

static bool isUnconditionalJump(const MachineInstr &MI) {
  return MI.getOpcode() == Bfin::JUMPa && MI.getOperand(0).isMBB();
}

// Understands a conditional jump, an unconditional one, or the two in that
// order. As everywhere in LLVM, true means failure.
bool BlackfinInstrInfo::analyzeBranch(MachineBasicBlock &MBB,
                                      MachineBasicBlock *&TBB,
                                      MachineBasicBlock *&FBB,
                                      SmallVectorImpl<MachineOperand> &Cond,
                                      bool /*AllowModify*/) const {
  const MachineInstr *Conditional = nullptr;
  MachineBasicBlock *Otherwise = nullptr;
  for (const MachineInstr &MI : MBB.terminators()) {
    if (MI.isDebugInstr())
      continue;
    if (!Otherwise && !Conditional && isConditionalJump(MI))
      Conditional = &MI;
    else if (!Otherwise && isUnconditionalJump(MI))
      Otherwise = MI.getOperand(0).getMBB();
    else
      return true;
  }

  TBB = Conditional ? Conditional->getOperand(1).getMBB() : Otherwise;
  FBB = Conditional ? Otherwise : nullptr;
  if (Conditional) {
    Cond.push_back(MachineOperand::CreateImm(Conditional->getOpcode()));
    Cond.push_back(Conditional->getOperand(0));
  }
  return false;
}

unsigned BlackfinInstrInfo::insertBranch(
    MachineBasicBlock &MBB, MachineBasicBlock *TBB, MachineBasicBlock *FBB,
    ArrayRef<MachineOperand> Cond, const DebugLoc &DL, int *BytesAdded) const {
  int Count = 0;
  if (!Cond.empty()) {
    // No kill flag: the new jump need not be the last reader, as the old was.
    BuildMI(&MBB, DL, get(Cond[0].getImm()))
        .addReg(Cond[1].getReg(), getUndefRegState(Cond[1].isUndef()))
        .addMBB(TBB);
    ++Count;
  }
  if (MachineBasicBlock *Otherwise = Cond.empty() ? TBB : FBB) {
    BuildMI(&MBB, DL, get(Bfin::JUMPa)).addMBB(Otherwise);
    ++Count;
  }
  if (BytesAdded)
    *BytesAdded = Count * JumpBytes;
  return Count;
}

unsigned BlackfinInstrInfo::removeBranch(MachineBasicBlock &MBB,
                                         int *BytesRemoved) const {
  int Count = 0;
  for (auto Last = MBB.getLastNonDebugInstr();
       Last != MBB.end() &&
       (isConditionalJump(*Last) || isUnconditionalJump(*Last));
       Last = MBB.getLastNonDebugInstr()) {
    Last->eraseFromParent();
    ++Count;
  }
  if (BytesRemoved)
    *BytesRemoved = Count * JumpBytes;
  return Count;
}

bool BlackfinInstrInfo::reverseBranchCondition(
    SmallVectorImpl<MachineOperand> &Cond) const {
  Cond[0].setImm(Cond[0].getImm() == Bfin::JUMPcc ? Bfin::JUMPncc
                                                  : Bfin::JUMPcc);
  return false;
}
