#include "syntax/FrameText.h"

#include "source/Lines.h"
#include "syntax/BareNames.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// Keeps a wild number from claiming all memory.
constexpr unsigned MaxEntries = 1U << 20;

template <typename T> void readAfter(StringRef Text, StringRef Key, T &Value) {
  Text = Text.split(Key).second;
  Text.consume_front("+");
  if (T Read = 0; !Text.consumeInteger(10, Read))
    Value = Read;
}

/// Calls \p Visit with the number and the rest of each line like "fi#3: ...".
void forEachEntry(const FunctionText &Dump, StringRef Prefix,
                  llvm::function_ref<void(int, StringRef)> Visit) {
  for (StringRef Rest = Dump.Preamble; !Rest.empty();) {
    StringRef Line = skipBlanks(takeLine(Rest));
    int Number = 0;
    if (Line.consume_front(Prefix) && !Line.consumeInteger(10, Number) &&
        Line.consume_front(": ") && Number > -int(MaxEntries) &&
        Number < int(MaxEntries))
      Visit(Number, Line);
  }
}

/// The first frame index, and the one after the last.
std::pair<int, int> indexRange(const FunctionText &Dump) {
  int Begin = 0, End = 0;
  forEachEntry(Dump, "fi#", [&](int Index, StringRef) {
    Begin = std::min(Begin, Index);
    End = std::max(End, Index + 1);
  });
  return {Begin, End};
}

/// Of a type such as "s32", "p0" or "<vscale x 2 x s64>".
std::optional<llvm::TypeSize> sizeOfType(StringRef Type, unsigned PointerBits) {
  bool IsScalable = false;
  unsigned Count = 1, Bits = PointerBits;
  if (Type.consume_front("<")) {
    IsScalable = Type.consume_front("vscale x ");
    if (Type.consumeInteger(10, Count) || !Type.consume_front(" x "))
      return std::nullopt;
  }
  if (!Type.starts_with("p0") &&
      (!Type.consume_front("s") || Type.consumeInteger(10, Bits)))
    return std::nullopt;
  uint64_t Bytes = llvm::divideCeil(uint64_t(Count) * Bits, 8);
  if (!Bytes || Bytes >= MaxEntries)
    return std::nullopt;
  return llvm::TypeSize::get(Bytes, IsScalable);
}

/// Of "volatile load (s32) from %stack.0.name + 4, align 8".
MemoryAccess scanAccess(StringRef Text, const FunctionText &Function,
                        unsigned PointerBits) {
  MemoryAccess Access;
  while (!Text.empty()) {
    if (Text.consume_front("(")) {
      Access.Size = sizeOfType(Text, PointerBits);
      Text = skipBlanks(Text.split(')').second);
    }
    StringRef Word;
    std::tie(Word, Text) = Text.split(' ');
    if (Word == "from" || Word == "into" || Word == "on")
      break;
    Access.Loads |= Word == "load";
    Access.Stores |= Word == "store";
    Access.IsVolatile |= Word == "volatile";
  }
  StringRef AfterName = Text.substr(opaqueLength(Text, Function));
  Access.IsFixed = Text.consume_front("%fixed-stack.");
  unsigned Id = 0;
  if ((!Access.IsFixed && !Text.consume_front("%stack.")) ||
      Text.consumeInteger(10, Id) || Id >= MaxEntries)
    return Access;
  Access.Object = Id;
  Text = AfterName.split(',').first;
  int Forward = 0, Backward = 0;
  readAfter(Text, " + ", Forward);
  readAfter(Text, " - ", Backward);
  Access.Offset = int64_t(Forward) - Backward;
  return Access;
}

} // namespace

std::vector<StackObject> scanLogObjects(const FunctionText &Dump,
                                        StringRef LastInSSA, int LocalArea) {
  std::pair<int, int> All = indexRange(Dump);
  std::pair<int, int> Early =
      LastInSSA.empty() ? All : indexRange(scanLogFunction(LastInSSA));
  std::vector<StackObject> Objects;
  forEachEntry(Dump, "fi#", [&](int Index, StringRef Fields) {
    StackObject &Object = Objects.emplace_back();
    Object.IsFixed = Index < 0;
    Object.Id = Object.IsFixed ? Index - All.first : Index;
    Object.IsDead = Fields.contains("dead");
    Object.IsVariableSized = Fields.contains("variable sized");
    Object.IsSpillSlot = Index < Early.first || Index >= Early.second;
    readAfter(Fields, "id=", Object.StackId);
    readAfter(Fields, "size=", Object.Size);
    readAfter(Fields, "align=", Object.Alignment);
    int Offset = 0;
    readAfter(Fields, "[SP", Offset);
    Object.Offset = Fields.contains("[SP") ? int64_t(Offset) + LocalArea : -1;
  });
  return Objects;
}

SmallVector<MemoryAccess, 2> scanMemoryOperands(StringRef Text,
                                                const FunctionText &Function,
                                                unsigned PointerBits) {
  SmallVector<MemoryAccess, 2> Accesses;
  const char *Begin = nullptr;
  unsigned Depth = 0;
  for (; !Text.empty();
       Text = Text.substr(std::max<size_t>(opaqueLength(Text, Function), 1))) {
    char C = Text[0];
    if (!Depth && (C == ';' || C == '{'))
      break;
    if (C == '(' && Depth == 0)
      Begin = Text.begin() + 1;
    else if (C == ')' && Depth == 1)
      Accesses.push_back(
          scanAccess(between(Begin, Text.begin()), Function, PointerBits));
    Depth += (C == '(') - (Depth && C == ')');
  }
  return Accesses;
}

} // namespace mirfix
