// Rewrites INSERT_SUBREG, EXTRACT_SUBREG and REG_SEQUENCE as instructions that
// keep every value alive. docs/rules.md has the table, and why each row is
// as it is.

#pragma once

#include "rules/RuleContext.h"

namespace mirfix {

/// \p MI must have a possible index and width. Gives the new instructions as
/// MIR, or why there are none.
Expected<std::vector<std::string>>
lowerSubRegisterPseudo(const MachineInstr &MI, const Units &Regs,
                       const CopyExpander &ExpandCopy);

struct PseudoPart {
  const llvm::MachineOperand *Value; ///< It is as wide as the part.
  int64_t Index;
};

SmallVector<PseudoPart, 2> partsOf(const MachineInstr &MI);

} // namespace mirfix
