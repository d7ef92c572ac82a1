#include "effects/Units.h"

#include "support/Compat.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {

Units::Units(const MachineFunction &MF, const Provenance &Origin)
    : MF(MF), MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
      Origin(Origin), Target(Conventions::of(MF)),
      NumPhysical(TRI.getNumRegUnits()),
      Reserved(MRI.reservedRegsFrozen() ? MRI.getReservedRegs()
                                        : TRI.getReservedRegs(MF)),
      Tracked(NumPhysical, /*Full=*/true),
      TracksSubRegisters(Origin.TracksSubRegisters.value_or(
          MRI.subRegLivenessEnabled() ||
          (Origin.FromLog && Target.mayTrackSubRegisters(MF)))) {
  auto Reserve = [&](MCRegister Reg) {
    for (MCRegAliasIterator Alias(Reg, &TRI, true); Alias.isValid(); ++Alias)
      Reserved.set(MCRegister(*Alias).id());
  };
  for_each(Origin.Untracked, Reserve);
  if (MCRegister Reg = Target.perhapsReserved(MF); Reg && !isAllocated(MF, Reg))
    Reserve(Reg);
  for (unsigned Unit = 0; Unit != numPhysical(); ++Unit) {
    bool HasUntracked = false, IsAllOfTracked = false;
    for (MCRegUnitRootIterator Root(static_cast<MCRegUnit>(Unit), &TRI);
         Root.isValid(); ++Root)
      if (Reserved.test(Target.reservedWith(MF, *Root).id()) ||
          compat::isArtificial(TRI, *Root))
        HasUntracked = true;
      else
        IsAllOfTracked |= hasSingleElement(TRI.regunits(*Root));
    // In older releases a register may have only the unit that it shares with a
    // reserved alias.
    if (HasUntracked && !IsAllOfTracked)
      Tracked.erase(UnitIndex(Unit));
  }
}

/// The allocator marks what it assigns renamable, and nothing else is.
bool isAllocated(const MachineFunction &MF, MCRegister Reg) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (MCRegAliasIterator Alias(Reg, MRI.getTargetRegisterInfo(), true);
       Alias.isValid(); ++Alias)
    if (any_of(MRI.reg_nodbg_operands(*Alias),
               std::mem_fn(&MachineOperand::isRenamable)))
      return true;
  return false;
}

UnitList Units::of(Register Reg) const {
  UnitList Result;
  forEach(Reg, [&](UnitIndex Unit) { Result.push_back(Unit); });
  return Result;
}

UnitList Units::of(const MachineBasicBlock::RegisterMaskPair &LiveIn) const {
  UnitList Result;
  for (MCRegUnitMaskIterator Each(LiveIn.PhysReg, &TRI); Each.isValid();
       ++Each) {
    auto [Unit, Lanes] = *Each;
    if (Tracked.contains(indexOf(Unit)) &&
        (Lanes.none() || (Lanes & LiveIn.LaneMask).any()))
      Result.push_back(indexOf(Unit));
  }
  return Result;
}

UnitSet Units::clobberedBy(const uint32_t *Mask) const {
  UnitSet Clobbered = Tracked;
  for (unsigned Reg = 1; Reg != TRI.getNumRegs(); ++Reg)
    if (!MachineOperand::clobbersPhysReg(Mask, Reg))
      forEach(Reg, [&](UnitIndex Unit) { Clobbered.erase(Unit); });
  return Clobbered;
}

bool Units::keepsOnlyLowerPart(const uint32_t *Mask, MCRegister Reg) const {
  if (!MachineOperand::clobbersPhysReg(Mask, Reg))
    return false;
  UnitList Whole = of(Reg);
  return any_of(TRI.subregs(Reg), [&](MCRegister Part) {
    return !MachineOperand::clobbersPhysReg(Mask, Part) && of(Part) == Whole;
  });
}

/// Takes the candidates with most units first; their order breaks ties.
void Units::coverWith(ArrayRef<Register> Candidates, UnitList &Missing,
                      RegisterList &Result) const {
  SmallVector<std::pair<Register, UnitList>> Sized;
  for (Register Reg : Candidates)
    if (!isReserved(Reg) && !compat::isArtificial(TRI, Reg))
      Sized.emplace_back(Reg, of(Reg));
  stable_sort(Sized, [](const auto &A, const auto &B) {
    return A.second.size() > B.second.size();
  });
  auto IsMissing = [&](UnitIndex Unit) { return is_contained(Missing, Unit); };
  for (const auto &[Reg, RegUnits] : Sized) {
    if (RegUnits.empty() || !all_of(RegUnits, IsMissing))
      continue;
    Result.push_back(Reg);
    for (UnitIndex Unit : RegUnits)
      erase(Missing, Unit);
  }
}

RegisterList Units::cover(ArrayRef<UnitIndex> Wanted,
                          ArrayRef<Register> Within) const {
  auto Width = [&](Register Reg) { return range_size(TRI.subregs(Reg)); };
  UnitList Missing;
  RegisterList Virtual, Result;
  for (UnitIndex Unit : Wanted) {
    if (isVirtual(Unit))
      Virtual.push_back(Register::index2VirtReg(Unit.number() - NumPhysical));
    else
      Missing.push_back(Unit);
  }

  // Registers such as w0 and x0 have the same tracked units. Prefer the widest
  // that was asked for, then the widest that the function uses.
  SmallVector<Register> Candidates;
  for (Register Reg : Within)
    if (Reg.isPhysical())
      append_range(Candidates, TRI.subregs_inclusive(Reg));
  stable_sort(Candidates,
              [&](Register A, Register B) { return Width(A) > Width(B); });
  coverWith(Candidates, Missing, Result);

  Candidates.clear();
  for (UnitIndex Unit : Missing)
    for (MCRegUnitRootIterator Root(static_cast<MCRegUnit>(Unit.number()),
                                    &TRI);
         Root.isValid(); ++Root)
      append_range(Candidates, TRI.superregs_inclusive(*Root));
  // A tuple such as $r0_r1 helps no reader, unless the function uses it.
  erase_if(Candidates, [&](Register Reg) {
    return StringRef(TRI.getName(Reg)).contains('_') && of(Reg).size() > 1 &&
           MRI.reg_nodbg_empty(Reg);
  });
  auto Rank = [&](Register Reg) {
    int Size = Width(Reg);
    return std::pair(MRI.reg_nodbg_empty(Reg) ? Size : -1 - Size, Reg.id());
  };
  sort(Candidates, [&](Register A, Register B) { return Rank(A) < Rank(B); });
  coverWith(Candidates, Missing, Result);

  sort(Result, [&](Register A, Register B) {
    return StringRef(TRI.getName(A)).compare_numeric(TRI.getName(B)) < 0;
  });
  append_range(Result, Virtual);
  return Result;
}

Register Units::narrowest(ArrayRef<UnitIndex> Wanted,
                          ArrayRef<Register> Within) const {
  RegisterList Exact = cover(Wanted, Within);
  if (Exact.size() == 1)
    return Exact.front();
  Register Best;
  for (Register Whole : Within)
    for (Register Part : TRI.subregs_inclusive(Whole))
      if (all_of(Wanted,
                 [&](UnitIndex Unit) { return contains(Part, Unit); }) &&
          (!Best || of(Part).size() < of(Best).size()))
        Best = Part;
  return Best ? Best : Within.front();
}

uint64_t Units::identityOf(Register Reg) const {
  if (!Reg.isVirtual())
    return ~uint64_t(Reg.id());
  if (StringRef Name = MRI.getVRegName(Reg); !Name.empty())
    return hash_value(Name);
  unsigned Index = Reg.virtRegIndex();
  return Index < Origin.VirtualIds.size() ? Origin.VirtualIds[Index] : Index;
}

std::string Units::name(Register Reg) const {
  if (Reg.isVirtual() && MRI.getVRegName(Reg).empty() &&
      Reg.virtRegIndex() < Origin.VirtualIds.size())
    return "%" + utostr(Origin.VirtualIds[Reg.virtRegIndex()]);
  std::string Text;
  raw_string_ostream(Text) << printReg(Reg, &TRI, 0, &MRI);
  return Text;
}

std::string Units::names(ArrayRef<Register> Regs) const {
  return join(map_range(Regs, [&](Register Reg) { return name(Reg); }), ", ");
}

std::string Units::nameWithClass(Register Reg, unsigned SubReg) const {
  std::string Text = name(Reg);
  if (!Reg.isVirtual())
    return Text;
  raw_string_ostream Out(Text);
  if (SubReg)
    Out << '.' << TRI.getSubRegIndexName(SubReg);
  Out << ':' << printRegClassOrBank(Reg, MRI, &TRI);
  if (MRI.getType(Reg).isValid())
    Out << '(' << MRI.getType(Reg) << ')';
  return Text;
}

} // namespace mirfix
