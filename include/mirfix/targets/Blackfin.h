// The Blackfin target, which LLVM itself does not have.

#ifndef MIRFIX_TARGETS_BLACKFIN_H
#define MIRFIX_TARGETS_BLACKFIN_H

namespace mirfix {

/// Adds the target "bfin" to LLVM's TargetRegistry, once however often it is
/// called. Look it up by name: no triple selects it.
void registerBlackfinTarget();

} // namespace mirfix

#endif // MIRFIX_TARGETS_BLACKFIN_H
