// The things that can be live. A physical register is a few register units, so
// that overlap is equality. A virtual register is one unit, after those.
// Reserved and artificial units are not tracked.

#pragma once

#include "mirfix/analysis/Provenance.h"
#include "mirfix/support/LLVM.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace mirfix {

using llvm::BitVector;
using llvm::MachineBasicBlock;
using llvm::MachineFunction;
using llvm::MachineInstr;
using llvm::MachineOperand;
using llvm::MCRegister;
using llvm::Register;

using UnitList = SmallVector<unsigned, 4>;
using RegisterList = SmallVector<Register, 2>;

class Units {
public:
  Units(const MachineFunction &MF, const Provenance &Origin);

  const llvm::TargetRegisterInfo &registerInfo() const { return TRI; }
  unsigned numPhysical() const { return Tracked.size(); }
  unsigned size() const { return numPhysical() + MRI.getNumVirtRegs(); }
  bool isVirtual(unsigned Unit) const { return Unit >= numPhysical(); }
  bool isReserved(Register Reg) const {
    return Reg.isPhysical() && Reserved.test(Reg.id());
  }
  bool tracksSubRegisters() const { return TracksSubRegisters; }

  template <typename Visitor> void forEach(Register Reg, Visitor Visit) const {
    if (Reg.isVirtual()) {
      Visit(numPhysical() + Reg.virtRegIndex());
    } else if (Reg) {
      for (llvm::MCRegUnit Unit : TRI.regunits(Reg))
        if (Tracked.test(static_cast<unsigned>(Unit)))
          Visit(static_cast<unsigned>(Unit));
    }
  }

  UnitList of(Register Reg) const;
  UnitList of(const MachineBasicBlock::RegisterMaskPair &LiveIn) const;
  bool contains(Register Reg, unsigned Unit) const {
    return llvm::is_contained(of(Reg), Unit);
  }

  /// A unit survives a mask if any preserved register contains it.
  BitVector clobberedBy(const uint32_t *Mask) const;

  /// The fewest registers that have exactly these units. They are parts of
  /// \p Within where that is possible.
  RegisterList cover(ArrayRef<unsigned> Wanted,
                     ArrayRef<Register> Within = {}) const;
  /// The narrowest part of \p Within that has all these units.
  Register narrowest(ArrayRef<unsigned> Wanted,
                     ArrayRef<Register> Within) const;

  /// As MIR spells it: "$r0", "%5".
  std::string name(Register Reg) const;
  std::string names(ArrayRef<Register> Regs) const;
  /// For a def: "%5:intregs".
  std::string nameWithClass(Register Reg, unsigned SubReg = 0) const;

private:
  void reserveUnlessAllocated(MCRegister Reg);
  void coverWith(ArrayRef<Register> Candidates, UnitList &Missing,
                 RegisterList &Result) const;

  const llvm::MachineRegisterInfo &MRI;
  const llvm::TargetRegisterInfo &TRI;
  const Provenance &Origin;
  BitVector Reserved;
  BitVector Tracked;
  bool TracksSubRegisters;
};

} // namespace mirfix
