// Rewrites INSERT_SUBREG and EXTRACT_SUBREG as instructions that keep every
// value alive. docs/semantics.md has the table, and why each row is as it is.

#pragma once

#include "rules/RuleContext.h"

namespace mirfix {

/// \p MI must have a possible index and width. Gives the new instructions as
/// MIR, or why there are none.
Expected<std::vector<std::string>>
lowerSubRegisterPseudo(const MachineInstr &MI, const Units &Regs,
                       const CopyExpander &ExpandCopy);

inline int64_t subRegisterIndex(const MachineInstr &MI) {
  return MI.getOperand(MI.isInsertSubreg() ? 3 : 2).getImm();
}

} // namespace mirfix
