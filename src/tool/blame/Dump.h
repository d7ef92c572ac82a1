// A function of a running code generator, as text that llc can read.

#pragma once

#include "watch/PassHook.h"

namespace mirfix {

/// The function's own document of a .mir file.
std::string printCode(const MachineFunction &MF,
                      const llvm::MachineModuleInfo &MMI);

/// A .mir file of \p Code, with the IR that it needs. Machine passes leave the
/// IR alone, so it also suits code from before one.
std::string withIR(const llvm::Function &F, const std::string &Code);

/// A module of just this function.
std::string printIR(const llvm::Function &F);

} // namespace mirfix
