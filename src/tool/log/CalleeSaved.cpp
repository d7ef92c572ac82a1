#include "log/CalleeSaved.h"

#include "effects/Units.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr auto Alone = MachineInstr::IgnoreBundle;

/// What a function does with one register or its aliases.
struct Usage {
  Usage(const MachineFunction &MF, MCRegister Reg) {
    const MachineRegisterInfo &MRI = MF.getRegInfo();
    for (MCRegAliasIterator Alias(Reg, MRI.getTargetRegisterInfo(), true);
         Alias.isValid(); ++Alias) {
      IsArgument |= MRI.isLiveIn(*Alias);
      for (const MachineOperand &MO : MRI.reg_operands(*Alias))
        note(MO);
    }
    for (const MachineBasicBlock &MBB : MF)
      for (const auto &LiveIn : MBB.liveins_dbg())
        if (MRI.getTargetRegisterInfo()->regsOverlap(LiveIn.PhysReg, Reg)) {
          IsMentioned = true;
          IsListedAtEntry |= MBB.isEntryBlock();
        }
  }

  void note(const MachineOperand &MO) {
    const MachineInstr &MI = *MO.getParent();
    IsMentioned = true;
    if (MO.isDef()) {
      IsWritten = true;
      IsRestored |= MI.getFlag(MachineInstr::FrameDestroy) && !MI.isCall(Alone);
    } else if (!MO.isUndef()) {
      bool InPrologue = MI.getFlag(MachineInstr::FrameSetup);
      IsPushed |= InPrologue && MI.mayStore(Alone);
      MayBeSaved |= InPrologue || MI.mayStore(Alone) || MI.isCall(Alone);
    }
  }

  /// Hexagon does not mark its saves, and Thumb-1 moves a high register first.
  /// They show in the list of the entry block, as all unreserved ones do.
  bool isSaved() const {
    return IsPushed ||
           (IsListedAtEntry && !IsArgument && MayBeSaved && IsWritten);
  }

  bool IsMentioned = false, IsArgument = false, IsListedAtEntry = false;
  bool IsWritten = false, IsRestored = false;
  bool IsPushed = false, MayBeSaved = false;
};

bool isUnreserved(const MachineFunction &MF, MCRegister Reg, const Usage &Use) {
  if (!Use.IsMentioned || Use.IsArgument || isAllocated(MF, Reg) ||
      any_of(MF.getRegInfo().use_instructions(Reg),
             [](const MachineInstr &MI) { return MI.isCall(); }))
    return true;
  if (Reg == MF.getSubtarget().getRegisterInfo()->getRARegister())
    return Use.IsListedAtEntry || !Use.IsPushed;
  // Hexagon lists its base pointer too.
  return Use.IsListedAtEntry && Use.isSaved() &&
         !MF.getFrameInfo().hasVarSizedObjects();
}

} // namespace

CalleeSavedFacts inferCalleeSaved(const MachineFunction &MF, bool HasPrologue,
                                  ArrayRef<Register> Unreserved) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SmallPtrSet<const uint32_t *, 4> Masks;
  bool PopsReturnAddress = false;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isReturn(Alone))
        PopsReturnAddress |= MI.mayLoad(Alone);
      else if (MI.isCall(Alone))
        for (const MachineOperand &MO : MI.operands())
          if (MO.isRegMask())
            Masks.insert(MO.getRegMask());
    }

  CalleeSavedFacts Facts;
  std::vector<CalleeSavedInfo> Saved;
  // An outlined function works on its caller's registers.
  bool IsFinal = HasPrologue && !MF.getName().contains("OUTLINED_FUNCTION");
  for (const MCPhysReg *Each = MRI.getCalleeSavedRegs(); Each && *Each;
       ++Each) {
    MCRegister Reg = *Each;
    Usage Use(MF, Reg);
    Use.IsWritten |= any_of(Masks, [&](const uint32_t *Mask) {
      return MachineOperand::clobbersPhysReg(Mask, Reg);
    });
    bool IsTracked =
        isUnreserved(MF, Reg, Use) || any_of(Unreserved, [&](Register Other) {
          return TRI.regsOverlap(Reg, Other);
        });
    if (!IsTracked)
      Facts.Untracked.push_back(Reg);
    if (Use.isSaved())
      Saved.emplace_back(Reg).setRestored(
          Reg != TRI.getRARegister() || (Use.IsRestored && !PopsReturnAddress));
    else if (Use.IsWritten && IsTracked && !MRI.isReserved(Reg))
      IsFinal = false;
  }
  if (IsFinal)
    Facts.Saved = std::move(Saved);
  return Facts;
}

} // namespace mirfix
