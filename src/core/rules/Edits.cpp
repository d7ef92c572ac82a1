#include "rules/Edits.h"

#include "effects/Units.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix::edits {

StringRef spelling(Edit::FlagKind Flag) {
  constexpr StringRef Words[] = {"", "dead", "internal", "killed", "undef"};
  return Words[Flag];
}

StringRef spelling(Edit::PropertyKind Property) {
  constexpr StringRef Keys[] = {"", "isSSA", "tracksRegLiveness"};
  return Keys[Property];
}

Edit addFlag(Site Operand, Edit::FlagKind Flag) {
  return {Edit::AddFlag, Operand, spelling(Flag).str(), Flag};
}

Edit removeFlag(Site Operand, Edit::FlagKind Flag) {
  return {Edit::RemoveFlag, Operand, spelling(Flag).str(), Flag};
}

Edit addImplicit(Site Instr, const Units &Regs, Register Reg, bool IsDef) {
  return {.Action = Edit::AddOperand,
          .Where = Instr,
          .Text = (IsDef ? "implicit-def " : "implicit ") + Regs.name(Reg),
          .Reg = Reg.id(),
          .IsDef = IsDef};
}

Edit addLiveIn(Site Block, const Units &Regs, Register Reg) {
  return {.Action = Edit::AddLiveIn,
          .Where = Block,
          .Text = Regs.name(Reg),
          .Reg = Reg.id()};
}

Edit replaceLiveIn(Site Entry, const Units &Regs, Register Reg,
                   uint64_t Lanes) {
  std::string Mask =
      Lanes == Edit::AllLanes ? "" : formatted(":0x{:016X}", Lanes);
  return {.Action = Edit::ReplaceLiveIn,
          .Where = Entry,
          .Text = Regs.name(Reg) + Mask,
          .Reg = Reg.id(),
          .Lanes = Lanes};
}

Edit insertImplicitDef(Site Before, const Units &Regs, Register Reg) {
  return {.Action = Edit::InsertInstr,
          .Where = Before,
          .Text = Regs.nameWithClass(Reg) + " = IMPLICIT_DEF",
          .Reg = Reg.id()};
}

Edit replaceInstr(Site Instr, std::vector<std::string> Instrs) {
  return {.Action = Edit::ReplaceInstr,
          .Where = Instr,
          .Text = llvm::join(Instrs, "\n"),
          .Instrs = std::move(Instrs)};
}

Edit setProperty(Edit::PropertyKind Property, bool Value) {
  return {.Action = Edit::SetProperty,
          .Where = {},
          .Text = formatted("{}: {}", spelling(Property), Value),
          .Property = Property,
          .Value = Value};
}

} // namespace mirfix::edits
