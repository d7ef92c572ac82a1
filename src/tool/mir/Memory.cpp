// Memory operands. MIParser cannot read them, since most name an IR value that
// the projection has dropped. Such an operand keeps all but that value.

#include "mir/Reading.h"

#include "llvm/CodeGen/PseudoSourceValueManager.h"

using namespace llvm;

namespace mirfix {
namespace {

using MMO = MachineMemOperand;

/// Of a type such as "s32", "p0" or "<vscale x 2 x s64>".
LocationSize sizeOfType(StringRef Type, const DataLayout &Layout) {
  bool IsVector = Type.consume_front("<");
  bool IsScalable = Type.consume_front("vscale x ");
  unsigned Count = 1, Number = 0;
  if ((IsVector &&
       (Type.consumeInteger(10, Count) || !Type.consume_front(" x "))) ||
      Type.substr(1).consumeInteger(10, Number))
    return LocationSize::beforeOrAfterPointer();
  uint64_t Bits = Type[0] == 'p' ? Layout.getPointerSizeInBits(Number) : Number;
  uint64_t Bytes = divideCeil(Count * Bits, 8);
  return Bytes && Bytes < Reading::MaxEntries
             ? LocationSize::precise(TypeSize::get(Bytes, IsScalable))
             : LocationSize::beforeOrAfterPointer();
}

MachinePointerInfo takePointer(Reading &R, StringRef &Text) {
  StringRef Name = Text.take_front(opaqueLength(Text, R.Text));
  bool IsFixed = Text.consume_front("%fixed-stack.");
  if (unsigned Id = 0; IsFixed || Text.consume_front("%stack.")) {
    bool IsKnown = !Text.consumeInteger(10, Id) && Id < Reading::MaxEntries &&
                   R.slots(IsFixed).contains(Id);
    Text = between(std::max(Text.begin(), Name.end()), Text.end());
    return IsKnown
               ? MachinePointerInfo::getFixedStack(R.MF, R.slots(IsFixed)[Id])
               : MachinePointerInfo();
  }
  if (!R.File.KeepsAll)
    return MachinePointerInfo();
  PseudoSourceValueManager &Sources = R.MF.getPSVManager();
  if (Text.starts_with("@"))
    return MachinePointerInfo(R.takeGlobal(Text));
  if (Text.consume_front("`")) {
    std::tie(Name, Text) = Text.rsplit('`');
    return MachinePointerInfo(R.parseConstant(Name));
  }
  if (Text.consume_front("call-entry "))
    return MachinePointerInfo(
        Text.starts_with("@")
            ? Sources.getGlobalValueCallEntry(R.takeGlobal(Text))
            : Sources.getExternalSymbolCallEntry(R.takeSymbol(Text)));
  StringRef Word = takeName(Text);
  if (Text.consume_front("%ir.\"") || Text.consume_front(" \""))
    Text = Text.split('"').second;
  return MachinePointerInfo(
      StringSwitch<const PseudoSourceValue *>(Word)
          .Case("stack", Sources.getStack())
          .Case("constant-pool", Sources.getConstantPool())
          .Case("got", Sources.getGOT())
          .Case("jump-table", Sources.getJumpTable())
          .Default(nullptr));
}

/// Of "volatile load (s32) from %stack.0.name + 4, align 8".
void readAccess(Reading &R, StringRef Text, MachineInstr &MI) {
  MMO::Flags Flags = MMO::MONone;
  LocationSize Size = LocationSize::beforeOrAfterPointer();
  SyncScope::ID Scope = SyncScope::System;
  std::array<AtomicOrdering, 2> Orders{}; // On success, and on failure.
  while (!Text.empty() && Text[0] != ',') {
    if (Text.consume_front("(")) {
      Size = sizeOfType(Text, R.MF.getDataLayout());
      Text = skipBlanks(Text.split(')').second);
      continue;
    }
    StringRef Word =
        Text.take_until([](char C) { return C == ' ' || C == ','; });
    Text = skipBlanks(Text.substr(Word.size()));
    if (Word == "from" || Word == "into" || Word == "on")
      break;
    Flags |= StringSwitch<MMO::Flags>(Word)
                 .Case("load", MMO::MOLoad)
                 .Case("store", MMO::MOStore)
                 .Case("volatile", MMO::MOVolatile)
                 .Case("non-temporal", MMO::MONonTemporal)
                 .Case("dereferenceable", MMO::MODereferenceable)
                 .Case("invariant", MMO::MOInvariant)
                 .Default(MMO::MONone);
    if (!R.File.KeepsAll)
      continue;
    if (MMO::Flags Flag{};
        Word.starts_with("\"") &&
        !R.Parser.Target.getMMOTargetFlag(Word.trim('"'), Flag))
      Flags |= Flag;
    if (Word.consume_front("syncscope(\""))
      Scope = R.File.Context.getOrInsertSyncScopeID(Word.split('"').first);
    for (int Order = 1; Order <= int(AtomicOrdering::LAST); ++Order)
      if (Word == toIRString(AtomicOrdering(Order)))
        Orders[Orders[0] != AtomicOrdering::NotAtomic] = AtomicOrdering(Order);
  }
  if (!(Flags & (MMO::MOLoad | MMO::MOStore)))
    return;

  MachinePointerInfo Where = takePointer(R, Text);
  Where.Offset = readOffset(Text.drop_until(isBlank));
  uint64_t Alignment = 1;
  if (R.File.KeepsAll) {
    if (Size.hasValue())
      Alignment = Size.getValue().getKnownMinValue();
    Text.split(", align ").second.consumeInteger(10, Alignment);
    Text.split(", basealign ").second.consumeInteger(10, Alignment);
    Text.split(", addrspace ").second.consumeInteger(10, Where.AddrSpace);
  }
  MI.addMemOperand(R.MF,
                   R.MF.getMachineMemOperand(
                       Where, Flags, Size,
                       Align(isPowerOf2_64(Alignment) ? Alignment : 1),
                       AAMDNodes(), nullptr, Scope, Orders[0], Orders[1]));
}

} // namespace

void Reading::readMemoryOperands(StringRef Rest, MachineInstr &MI) {
  // Liveness needs only those of the stack. The instruction's others stay too,
  // lest it seem to touch nothing else.
  if (Rest.empty() || (!File.KeepsAll && !Rest.contains("stack.")))
    return;
  const char *Begin = nullptr;
  unsigned Depth = 0;
  for (; !Rest.empty() && (Depth || (Rest[0] != ';' && Rest[0] != '{'));
       Rest = Rest.substr(std::max<size_t>(opaqueLength(Rest, Text), 1))) {
    if (Rest[0] == '(' && Depth == 0)
      Begin = Rest.begin() + 1;
    else if (Rest[0] == ')' && Depth == 1)
      readAccess(*this, between(Begin, Rest.begin()), MI);
    Depth += (Rest[0] == '(') - (Depth && Rest[0] == ')');
  }
}

} // namespace mirfix
