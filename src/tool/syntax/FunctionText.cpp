#include "syntax/FunctionText.h"

#include "source/InputKind.h"
#include "source/Scalars.h"
#include "support/Format.h"

namespace mirfix {

/// How many more brackets a line of a flow collection opens than it closes.
static int bracketsOpened(StringRef Line) {
  int Count = 0;
  for (; !Line.empty() && Line[0] != '#'; Line = Line.substr(1)) {
    if (Line[0] == '\'' || Line[0] == '"')
      Line = Line.drop_front(scalarAt(Line).size() - 1);
    else
      Count += startsFlow(Line) - (Line[0] == ']' || Line[0] == '}');
  }
  return Count;
}

const HeaderEntry *FunctionText::find(StringRef Key) const {
  const auto *Found = llvm::find_if(
      Header, [&](const HeaderEntry &Entry) { return Entry.Key == Key; });
  return Found == Header.end() ? nullptr : Found;
}

/// Returns the first problem.
static std::optional<TextProblem> scanKeys(StringRef Rest, FunctionText &Into) {
  size_t KeyIndent = StringRef::npos;
  int OpenBrackets = 0; // Inside them, indentation means nothing.
  while (!Rest.empty()) {
    StringRef Line = takeLine(Rest);
    StringRef Content = skipBlanks(Line);
    if (Content.empty() || Content[0] == '#')
      continue;
    size_t Indent = Line.size() - Content.size();
    if (Into.Header.empty() || (Indent <= KeyIndent && OpenBrackets <= 0 &&
                                !isMarker(Content, "-") && Content[0] != ';')) {
      StringRef Key = keyOf(Content);
      if (Key.empty())
        return {{Content, "expected 'key: value'; instructions must be "
                          "indented under 'body: |'"}};
      if (Into.find(Key))
        return {{Key, formatted("duplicate key '{}'; '---' must come between "
                                "two functions",
                                Key)}};
      KeyIndent = Indent;
      OpenBrackets = 0;
      Into.Header.push_back({Key, {}, Line});
      Content = Content.substr(Content.find(':') + 1);
    }
    HeaderEntry &Entry = Into.Header.back();
    if (Entry.Value.empty() && !Content.starts_with(";"))
      Entry.Value = scalarAt(Content);
    if (startsFlow(Entry.Value))
      OpenBrackets += bracketsOpened(Content);
    Entry.Text = between(Entry.Text.begin(), Rest.begin());
  }
  if (OpenBrackets > 0)
    return {{Into.Header.back().Value, "this bracket is never closed"}};
  return std::nullopt;
}

FunctionText scanMirFunction(StringRef Document) {
  FunctionText Result;
  Result.Problem = scanKeys(Document, Result);
  auto Fail = [&](StringRef Where, std::string Message) {
    if (!Result.Problem)
      Result.Problem = {Where, std::move(Message)};
  };

  if (const HeaderEntry *Name = Result.find("name"))
    Result.Name = startsBlockScalar(Name->Value)
                      ? between(Name->Value.begin(), Name->Text.rtrim().end())
                      : Name->Value;
  else
    Fail(Document.ltrim().take_front(1),
         "this is not a machine function: it has no 'name'");
  if (const HeaderEntry *Stack = Result.find("stack"))
    Result.OddStackNames = oddStackNames(Stack->Text);
  if (const HeaderEntry *Body = Result.find("body")) {
    StringRef Value = Body->Value;
    Result.Body = between(Value.begin(), Body->Text.end());
    takeLine(Result.Body);
    bool IsQuoted = Value.starts_with("'") || Value.starts_with("\"");
    if (IsQuoted && Value != "''" && Value != "\"\"")
      Fail(Value, "the body is a quoted string, which mirfix does not read; "
                  "write 'body: |', and indent its lines below");
    else if (Value.starts_with(">"))
      Fail(Value, "the body is a folded scalar, which mirfix does not read; "
                  "write 'body: |'");
    else if (!IsQuoted && !Value.starts_with("|"))
      Fail(Body->Key, "expected '|' after 'body:'");
  }
  return Result;
}

/// A block's lists count too, so that a damaged label hides no block.
static bool startsBody(StringRef Line) {
  Line = skipBlanks(Line.drop_while(llvm::isDigit));
  Line.consume_front("B");
  Line = skipBlanks(Line);
  return Line.starts_with("bb.") || Line.starts_with("liveins:") ||
         Line.starts_with("successors:");
}

FunctionText scanLogFunction(StringRef Dump) {
  FunctionText Result;
  Result.IsLog = true;
  StringRef Rest = Dump;
  StringRef Title = skipBlanks(takeLine(Rest)).substr(DumpStart.size());
  Result.Name = Title.substr(0, Title.rfind(':'));
  Result.Properties = Title.substr(Result.Name.size() + 1);
  const char *AfterTitle = Rest.begin();
  for (Result.Body = Rest; !Rest.empty(); Result.Body = Rest) {
    StringRef Line = skipBlanks(takeLine(Rest));
    if (startsBody(Line))
      break;
    if (Line.consume_front("Function Live Ins:"))
      Result.Arguments = Line;
  }
  Result.Preamble = between(AfterTitle, Result.Body.begin());
  if (Result.Body.empty() && Result.Preamble.contains("bb."))
    Result.Problem = {
        Result.Name,
        formatted("no block of '{}' can be read; its lines must have the same "
                  "kind of margin as this one",
                  Result.Name)};
  return Result;
}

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
