// The LLVM names that are used everywhere, without their namespace.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class MachineOperand;
class MCRegister;
class Register;
} // namespace llvm

namespace mirfix {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::MachineBasicBlock;
using llvm::MachineFunction;
using llvm::MachineInstr;
using llvm::MachineOperand;
using llvm::MCRegister;
using llvm::raw_ostream;
using llvm::Register;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;

} // namespace mirfix
