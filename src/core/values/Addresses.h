// Where things are in the memory of a run. Whatever both functions share is
// placed by its name or its contents, so that they agree on it. All addresses
// fit 31 bits.

#pragma once

#include "values/Program.h"

namespace mirfix::values {

constexpr uint64_t ConstantZone = 0x20000000, TableZone = 0x30000000,
                   BlockZone = 0x3C000000,
                   PointerZone = 0x3F000000, ///< Also good as floats.
    GlobalZone = 0x48000000, FrameBase = 0x7FF00000;
constexpr uint64_t TableSpan = 0x20000, PointerSpan = 0x2000000;

inline uint64_t addressOfTable(unsigned Table) {
  return TableZone + Table * TableSpan + TableSpan / 2;
}

/// A pass of LLVM's makes these, first with a stand-in for the body.
inline bool isThunk(StringRef Name) {
  return (Name.starts_with("__llvm_") || Name.starts_with("__x86_")) &&
         (Name.contains("thunk") || Name.contains("retpoline"));
}

/// Gives symbolic operands their values, and the program its constants and
/// tables.
class SymbolPlacer {
public:
  SymbolPlacer(const Effects &Fx, Program &Into);

  /// Of an operand that is no register.
  void lower(const MachineOperand &MO, Operand &Result);

private:
  void placeConstant(unsigned Index, Operand &Result);
  void applyFlags(unsigned Flags, Operand &Result) const;

  const Effects &Fx;
  Program &Into;
  /// Once the pool is laid out in the code, operands name its labels.
  llvm::DenseMap<unsigned, unsigned> ConstantOfLabel;
  llvm::DenseMap<unsigned, std::pair<uint64_t, bool>> Placed;
};

} // namespace mirfix::values
