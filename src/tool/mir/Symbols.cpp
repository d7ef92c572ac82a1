// Globals, symbols and the tables that operands index. Two dumps have separate
// modules, so whatever they share must have the same name in both.

#include "mir/Reading.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace mirfix {

/// Removes a sigil and the name after it, which may be in quotes.
static std::string takeNameAfterSigil(StringRef &Text) {
  Text = Text.substr(1);
  bool IsQuoted = Text.consume_front("\"");
  StringRef Written = Text.take_until(
      [&](char C) { return IsQuoted ? C == '"' : !isIdentifierChar(C); });
  Text = Text.substr(Written.size() + IsQuoted);
  return unescaped(Written);
}

/// A log has no IR, and only a function's attributes matter.
static GlobalValue *globalNamed(Module &M, StringRef Name) {
  if (GlobalValue *Known = M.getNamedValue(Name))
    return Known;
  return new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false,
                            GlobalValue::ExternalLinkage, nullptr, Name);
}

int64_t readOffset(StringRef Text) {
  Text = skipTrivia(Text);
  uint64_t Offset = 0;
  if (Text.starts_with("+") || Text.starts_with("-"))
    skipTrivia(Text.substr(1)).consumeInteger(10, Offset);
  return int64_t(Text.starts_with("-") ? -Offset : Offset);
}

GlobalValue *Reading::takeGlobal(StringRef &Rest) {
  bool IsQuoted = Rest.starts_with("@\"");
  std::string Name = takeNameAfterSigil(Rest);
  GlobalValue *Numbered = nullptr;
  if (unsigned Id = 0; !IsQuoted && to_integer(Name, Id, 10) && Id < MaxNumber)
    Numbered = File.Slots.GlobalValues.get(Id);
  if (Numbered && File.KeepsAll && !Numbered->hasName())
    Numbered->setName(Name);
  return Numbered ? Numbered : globalNamed(*File.Module, Name);
}

const char *Reading::takeSymbol(StringRef &Rest) {
  return MF.createExternalSymbolName(takeNameAfterSigil(Rest));
}

MCSymbol *Reading::mcSymbol(StringRef Operand) {
  StringRef Name = Operand.split("<mcsymbol ").second.rsplit('>').first;
  if (Name.size() > 2 && Name.starts_with("\"") && Name.ends_with("\""))
    return MF.getContext().getOrCreateSymbol(unescaped(Name.trim('"')));
  if (Name.empty())
    return Operand.contains("<mcsymbol >") ? MF.getContext().createTempSymbol()
                                           : nullptr;
  return MF.getContext().getOrCreateSymbol(Name);
}

BasicBlock *Reading::takeIRBlock(StringRef &Rest) {
  Rest = Rest.split("%ir-block").second;
  std::string Name = takeNameAfterSigil(Rest);
  Function &F = MF.getFunction();
  if (Value *Known = F.getValueSymbolTable()->lookup(Name))
    return dyn_cast<BasicBlock>(Known);
  BasicBlock *New = BasicBlock::Create(File.Context, Name, &F);
  new UnreachableInst(File.Context, New);
  return New;
}

Constant *Reading::parseConstant(StringRef Written) {
  // The parser would make a nameless global for one that it does not know.
  for (StringRef Rest = Written; Rest.contains('@');) {
    Rest = Rest.substr(Rest.find('@'));
    GlobalValue *Named = takeGlobal(Rest);
    // Alone, it is no constant for the parser, so mendCode casts it.
    if (Written.starts_with("ptr @") ||
        Written.starts_with("ptr bitcast (ptr @"))
      return Named;
  }
  size_t Globals = File.Module->global_size();
  SMDiagnostic Ignored;
  Constant *Parsed = Written.contains("blockaddress")
                         ? nullptr
                         : parseConstantValue(Written.str(), Ignored,
                                              *File.Module, &File.Slots);
  return File.Module->global_size() == Globals ? Parsed : nullptr;
}

void Reading::addConstant(unsigned Id, StringRef Written, bool IsIR,
                          Align Alignment) {
  if (Id >= MaxEntries)
    return;
  Constant *Value = IsIR ? parseConstant(Written) : nullptr;
  if (!Value)
    Value = globalNamed(*File.Module, ("constant " + Written).str());
  // getConstantPoolIndex merges entries, which would shift the later ones.
  auto &Pool = const_cast<std::vector<MachineConstantPoolEntry> &>(
      MF.getConstantPool()->getConstants());
  if (Id >= Pool.size())
    Pool.resize(Id + 1, {PoisonValue::get(Value->getType()), Align(1)});
  Pool[Id] = {Value, Alignment};
}

void Reading::createJumpTables(MachineJumpTableInfo::JTEntryKind Kind) {
  for (const auto &[Id, BlockIds] : JumpTables) {
    if (Id >= MaxEntries)
      return;
    MachineJumpTableInfo &Info = *MF.getOrCreateJumpTableInfo(Kind);
    std::vector<MachineBasicBlock *> Blocks;
    for (unsigned Block : BlockIds)
      Blocks.push_back(Parser.MBBSlots.lookup(Block));
    // A table keeps its index when it is emptied.
    bool IsWhole = !Blocks.empty() && !is_contained(Blocks, nullptr);
    while (Info.getJumpTables().size() < Id + !IsWhole)
      Info.RemoveJumpTable(Info.createJumpTableIndex({nullptr}));
    if (IsWhole)
      Info.createJumpTableIndex(Blocks);
  }
}

} // namespace mirfix
