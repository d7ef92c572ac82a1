// The numbers of Blackfin's registers and opcodes, and its MC layer.

#ifndef MIRFIX_TARGETS_BLACKFIN_BLACKFINMC_H
#define MIRFIX_TARGETS_BLACKFIN_BLACKFINMC_H

#include <cstdint>

#define GET_REGINFO_ENUM
#include "BlackfinGenRegisterInfo.inc"

#define GET_INSTRINFO_ENUM
#include "BlackfinGenInstrInfo.inc"

namespace llvm {
class Target;
} // namespace llvm

namespace mirfix {

/// Gives \p T the tables that every TargetMachine is built from.
void registerBlackfinMC(llvm::Target &T);

} // namespace mirfix

#endif // MIRFIX_TARGETS_BLACKFIN_BLACKFINMC_H
