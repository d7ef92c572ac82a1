#include "syntax/FrameText.h"

#include "source/Lines.h"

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
        Line.consume_front(":") && Number > -int(MaxEntries) &&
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

std::map<unsigned, StringRef> scanLogTable(const FunctionText &Dump,
                                           StringRef Prefix) {
  std::map<unsigned, StringRef> Entries;
  forEachEntry(Dump, Prefix,
               [&](int Id, StringRef Rest) { Entries[Id] = Rest.trim(); });
  return Entries;
}

} // namespace mirfix
