// LLVM prints some MIR that it cannot read. This spells it so that it can, with
// every block, instruction and operand in its place.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mirfix {

/// Mends the functions of \p MIR, which is as MIRPrinter wrote it.
///
/// An implicit operand that MIParser demands is added as `undef`. Such a use
/// reads nothing, and the loader knows such a def for one that is not there. A
/// constant that has no spelling becomes the address of a stand-in.
std::string mendCode(StringRef MIR, const llvm::TargetMachine &TM);

/// Adds to the IR of \p File the stand-ins that its mended code names.
std::string declareStandIns(StringRef File);

/// Both, for a whole file that llc wrote.
inline std::string makeReadable(StringRef File, const llvm::TargetMachine &TM) {
  return declareStandIns(mendCode(File, TM));
}

} // namespace mirfix
