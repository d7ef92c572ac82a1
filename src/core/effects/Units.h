// The things that can be live. A physical register is a few register units, so
// that overlap is equality. A virtual register is one unit, after those.
// Reserved and artificial units are not tracked.

#pragma once

#include "effects/Conventions.h"
#include "effects/Event.h"
#include "effects/Provenance.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace mirfix {

using RegisterList = SmallVector<Register, 2>;

/// Whether the allocator has used the register, which is then not reserved.
bool isAllocated(const MachineFunction &MF, MCRegister Reg);

class Units {
public:
  Units(const MachineFunction &MF, const Provenance &Origin);

  const llvm::TargetRegisterInfo &registerInfo() const { return TRI; }
  const MachineFunction &function() const { return MF; }
  const Conventions &conventions() const { return Target; }
  unsigned numPhysical() const { return NumPhysical; }
  unsigned size() const { return numPhysical() + MRI.getNumVirtRegs(); }
  bool isVirtual(UnitIndex Unit) const { return Unit.number() >= NumPhysical; }
  bool isReserved(Register Reg) const {
    return Reg.isPhysical() && Reserved.test(Reg.id());
  }
  bool isTracked(UnitIndex Unit) const { return Tracked.contains(Unit); }
  bool tracksSubRegisters() const { return TracksSubRegisters; }

  /// Whether LiveIntervals would follow the lanes of a virtual register.
  bool hasSubranges(Register Reg) const {
    const llvm::TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    return TracksSubRegisters && Class && Class->HasDisjunctSubRegs;
  }

  template <typename Visitor> void forEach(Register Reg, Visitor Visit) const {
    if (Reg.isVirtual()) {
      Visit(UnitIndex(NumPhysical + Reg.virtRegIndex()));
    } else if (Reg) {
      for (llvm::MCRegUnit Unit : TRI.regunits(Reg))
        if (Tracked.contains(indexOf(Unit)))
          Visit(indexOf(Unit));
    }
  }

  static UnitIndex indexOf(llvm::MCRegUnit Unit) {
    return UnitIndex(static_cast<unsigned>(Unit));
  }
  void addTo(UnitSet &Set, Register Reg) const {
    forEach(Reg, [&](UnitIndex Unit) { Set.insert(Unit); });
  }
  UnitList of(Register Reg) const;
  UnitList of(const MachineBasicBlock::RegisterMaskPair &LiveIn) const;
  bool contains(Register Reg, UnitIndex Unit) const {
    return llvm::is_contained(of(Reg), Unit);
  }

  /// A unit survives a mask if any preserved register contains it.
  UnitSet clobberedBy(const uint32_t *Mask) const;

  /// Whether the mask preserves all of the register's units, but not its bits.
  bool keepsOnlyLowerPart(const uint32_t *Mask, MCRegister Reg) const;

  /// The fewest registers that have exactly these units. They are parts of
  /// \p Within where that is possible.
  RegisterList cover(ArrayRef<UnitIndex> Wanted,
                     ArrayRef<Register> Within = {}) const;
  /// The narrowest part of \p Within that has all these units.
  Register narrowest(ArrayRef<UnitIndex> Wanted,
                     ArrayRef<Register> Within) const;

  /// The same for one virtual register in every dump of a function.
  uint64_t identityOf(Register Reg) const;
  /// As MIR spells it: "$r0", "%5".
  std::string name(Register Reg) const;
  std::string names(ArrayRef<Register> Regs) const;
  /// For a def: "%5:intregs".
  std::string nameWithClass(Register Reg, unsigned SubReg = 0) const;

private:
  void coverWith(ArrayRef<Register> Candidates, UnitList &Missing,
                 RegisterList &Result) const;

  const MachineFunction &MF;
  const llvm::MachineRegisterInfo &MRI;
  const llvm::TargetRegisterInfo &TRI;
  const Provenance &Origin;
  const Conventions &Target;
  unsigned NumPhysical;
  llvm::BitVector Reserved;
  UnitSet Tracked;
  bool TracksSubRegisters;
};

} // namespace mirfix
