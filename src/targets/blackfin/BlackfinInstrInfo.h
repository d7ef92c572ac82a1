// What CodeGen asks about Blackfin's instructions: copies and branches.

#ifndef MIRFIX_TARGETS_BLACKFIN_BLACKFININSTRINFO_H
#define MIRFIX_TARGETS_BLACKFIN_BLACKFININSTRINFO_H

#include "BlackfinMC.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "BlackfinGenInstrInfo.inc"

namespace mirfix {

/// A branch condition is two operands: the opcode, JUMPcc or JUMPncc, and the
/// register that it tests.
class BlackfinInstrInfo final : public llvm::BlackfinGenInstrInfo {
public:
  BlackfinInstrInfo(const llvm::TargetSubtargetInfo &STI,
                    const llvm::TargetRegisterInfo &TRI);

  /// Emits exactly one instruction. It is a fatal error if there is none for
  /// this pair of registers.
  void copyPhysReg(llvm::MachineBasicBlock &MBB,
                   llvm::MachineBasicBlock::iterator Before,
                   const llvm::DebugLoc &DL, llvm::Register Dst,
                   llvm::Register Src, bool KillSrc, bool RenamableDst,
                   bool RenamableSrc) const override;

  bool analyzeBranch(llvm::MachineBasicBlock &MBB,
                     llvm::MachineBasicBlock *&TBB,
                     llvm::MachineBasicBlock *&FBB,
                     llvm::SmallVectorImpl<llvm::MachineOperand> &Cond,
                     bool AllowModify) const override;

  unsigned insertBranch(llvm::MachineBasicBlock &MBB,
                        llvm::MachineBasicBlock *TBB,
                        llvm::MachineBasicBlock *FBB,
                        llvm::ArrayRef<llvm::MachineOperand> Cond,
                        const llvm::DebugLoc &DL,
                        int *BytesAdded) const override;

  unsigned removeBranch(llvm::MachineBasicBlock &MBB,
                        int *BytesRemoved) const override;

  bool reverseBranchCondition(
      llvm::SmallVectorImpl<llvm::MachineOperand> &Cond) const override;

private:
  std::optional<unsigned> findMove(llvm::Register Dst,
                                   llvm::Register Src) const;
};

} // namespace mirfix

#endif // MIRFIX_TARGETS_BLACKFIN_BLACKFININSTRINFO_H
