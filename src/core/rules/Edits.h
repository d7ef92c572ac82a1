// Makes edits, so that the text of each is the spelling of its values.

#pragma once

#include "mirfix/model/Finding.h"
#include "support/LLVM.h"

namespace mirfix {
class Units;

namespace edits {

StringRef spelling(Edit::FlagKind Flag);
StringRef spelling(Edit::PropertyKind Property);

Edit addFlag(Site Operand, Edit::FlagKind Flag);
Edit removeFlag(Site Operand, Edit::FlagKind Flag);
Edit addImplicit(Site Instr, const Units &Regs, Register Reg, bool IsDef);
Edit addLiveIn(Site Block, const Units &Regs, Register Reg);
Edit replaceLiveIn(Site Entry, const Units &Regs, Register Reg, uint64_t Lanes);
Edit insertImplicitDef(Site Before, const Units &Regs, Register Reg);
Edit replaceInstr(Site Instr, std::vector<std::string> Instrs);
Edit setProperty(Edit::PropertyKind Property, bool Value);
inline Edit removeOperand(Site Operand) {
  return {Edit::RemoveOperand, Operand};
}
inline Edit removeLiveIn(Site Entry) { return {Edit::ReplaceLiveIn, Entry}; }

} // namespace edits
} // namespace mirfix
