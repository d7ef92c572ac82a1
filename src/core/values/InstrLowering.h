// From a MachineInstr to an Instruction and its operands.

#pragma once

#include "values/Addresses.h"

namespace mirfix::values {

class InstrLowering {
public:
  InstrLowering(const Effects &Fx, const Declared &Claims, Program &Into);

  /// Takes them in order.
  void add(InstrIndex Index);
  /// Once all are added, when it is known which registers there are.
  void finish();

  Operand registerOperand(Register Reg, unsigned SubReg = 0);

private:
  Operand lower(const MachineOperand &MO);
  Operand &push(unsigned Position);
  bool takesNewValue(const MachineOperand &MO) const;
  Operand destroyedWith(const Operand &Def, const MachineOperand &MO);
  Operand clearedWith(const Operand &Def, const MachineOperand &MO);
  void markBroken(const MachineOperand &MO, Operand &Read);
  bool isUndef(const MachineOperand &MO) const;

  bool setsProgramCounter() const;
  bool jumpsOut() const;
  void readFlags();
  void readMemory();
  void findPredicate();
  bool addPseudo();
  bool addDescribed(const Meaning &Entry);
  void addCallee();
  bool addKnownToLLVM();
  void addCopy(Operand To, Operand From);
  void addTheRest();
  bool isWritten(const Operand &Def, unsigned At) const;
  void specialize();
  void hash();

  const Effects &Fx;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  const Conventions &Target;
  Program &Into;
  TargetMeanings &Meanings;
  SymbolPlacer Symbols;
  llvm::DenseMap<std::pair<InstrIndex, unsigned>, UnitList> Broken;
  std::vector<uint32_t> VirtualStarts;
  llvm::BitVector Named, Zero;
  SmallVector<const uint32_t *, 2> Masks;
  bool OwesCaller, InCallSequence = false;

  // Of the instruction at hand.
  InstrIndex Current;
  const MachineInstr *MI = nullptr;
  Instruction *New = nullptr;
  const MachineOperand *Tested = nullptr;
  SmallVector<bool, 16> IsTaken;
};

} // namespace mirfix::values
