#include "locate/SourceMap.h"

namespace mirfix {

static bool isExplicit(StringRef Operand) {
  for (OperandFlag Flag;
       (Flag = takeOperandFlag(Operand)) != OperandFlag::NoFlag;)
    if (Flag == OperandFlag::Implicit || Flag == OperandFlag::ImplicitDef)
      return false;
  return true;
}

SourceMap::SourceMap(StringRef Document, bool IsLog)
    : Document(Document), Function(scanFunction(Document, IsLog)) {
  StatementScanner Scanner(Function);
  for (Statement Next; Scanner.next(Next);) {
    if (Next.Kind == Statement::Label) {
      Blocks.push_back({Next.BlockId, Next.Text, {}, Next.Text, {}, Next.Text});
      continue;
    }
    if (Blocks.empty())
      continue;
    Block &Current = Blocks.back();
    Current.Last = Next.Text;
    if (!Current.FirstInside.data())
      Current.FirstInside = Next.Text;
    if (Next.Kind == Statement::Instruction)
      Instructions.push_back(Next.Text.begin());
    if (Next.Kind == Statement::LiveIns || Next.Kind == Statement::Successors)
      Current.LastOfHead = Next.Text;
    if (Next.Kind == Statement::LiveIns)
      Current.LiveIns.push_back(
          {Next.Text, {Next.Items.begin(), Next.Items.end()}});
  }
}

const Statement &SourceMap::instruction(unsigned Index) const {
  auto [Known, IsNew] = Scanned.try_emplace(Index);
  Statement &Result = Known->second;
  if (!IsNew)
    return Result;
  StatementScanner(Function, between(Instructions[Index], Function.Body.end()))
      .next(Result);
  // MachineInstr::addOperand moves explicit operands before implicit ones.
  if (!Result.Opcode.starts_with("INLINEASM"))
    std::stable_partition(Result.Items.begin(), Result.Items.end(), isExplicit);
  return Result;
}

StringRef SourceMap::range(Site Where) const {
  if (Where.Block == Site::None)
    return Function.Name;
  if (Where.Instr != Site::None) {
    const Statement &Instr = instruction(Where.Instr);
    return Where.Operand < Instr.Items.size() ? Instr.Items[Where.Operand]
                                              : Instr.Text;
  }
  const Block &Owner = Blocks[Where.Block];
  for (const LiveInList &List : Owner.LiveIns) {
    if (Where.Operand == Site::None)
      return List.Text;
    if (Where.Operand < List.Entries.size())
      return List.Entries[Where.Operand];
    Where.Operand -= List.Entries.size();
  }
  return Owner.Label;
}

} // namespace mirfix
