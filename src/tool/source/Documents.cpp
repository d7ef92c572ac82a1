// The YAML frame of a .mir file. Only its outline is read here: LLVM's YAML
// parser would copy and check megabytes of IR and instructions.

#include "source/Documents.h"

#include "source/Forms.h"
#include "source/Lines.h"
#include "source/Scalars.h"
#include "support/Format.h"
#include "syntax/BareNames.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

bool isMarker(StringRef Line, StringRef Marker) {
  return Line.starts_with(Marker[0]) && Line.consume_front(Marker) &&
         (Line.empty() || isBlank(Line[0]));
}

bool isEmptyOrComment(StringRef Line) {
  Line = skipBlanks(Line);
  return Line.empty() || Line[0] == '#';
}

/// The key of a line `key: value`, or nothing.
StringRef keyOf(StringRef Line) {
  bool IsQuoted = Line.starts_with("'") || Line.starts_with("\"");
  StringRef Key = Line.substr(IsQuoted).take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_' || C == '-'; });
  StringRef After = Line.substr(Key.size() + (IsQuoted ? 2 : 0));
  return isMarker(skipBlanks(After), ":") ? Key : "";
}

bool startsBlockScalar(StringRef Value) {
  return Value.starts_with("|") || Value.starts_with(">");
}

bool startsFlow(StringRef Value) {
  return Value.starts_with("[") || Value.starts_with("{");
}

/// How many more brackets a line of a flow collection opens than it closes.
int bracketsOpened(StringRef Line) {
  int Count = 0;
  for (; !Line.empty() && Line[0] != '#'; Line = Line.substr(1)) {
    if (Line[0] == '\'' || Line[0] == '"')
      Line = Line.drop_front(scalarAt(Line).size() - 1);
    else
      Count += startsFlow(Line) - (Line[0] == ']' || Line[0] == '}');
  }
  return Count;
}

TextProblem inFlowStyle(StringRef Where) {
  return {Where, "this document is in the flow style of YAML or JSON, which "
                 "mirfix does not read; write one 'key: value' on each line"};
}

TextProblem notMir(StringRef Line) {
  for (StringRef Start : {"; ModuleID", "source_filename", "target ", "define ",
                          "declare ", "@", "; RUN:"})
    if (Line.starts_with(Start))
      return {Line, "this is LLVM IR, not MIR; run 'mirfix blame' on it, or "
                    "make a dump with 'llc -stop-after=PASS'"};
  return {Line, "this is not MIR: expected '---' to start a document, or a "
                "log with '# Machine code for function'"};
}

class DocumentScanner {
public:
  Documents scan(StringRef Text) {
    for (StringRef Rest = Text; !Rest.empty() && !Result.Problem;) {
      StringRef Line = takeLine(Rest);
      Script.scan(Line);
      if (isMarker(Line, "---")) {
        close(Line.begin(), /*Closed=*/true);
        StringRef Value = scalarAt(Line.drop_front(3));
        open(Rest.begin(), startsBlockScalar(Value));
        if (startsFlow(Value))
          Result.Problem = inFlowStyle(Value);
      } else if (isMarker(Line, "...")) {
        close(Line.begin(), /*Closed=*/true);
      } else if (!HasContent && !isEmptyOrComment(Line) &&
                 !Line.starts_with("%YAML") && !Line.starts_with("%TAG")) {
        startContent(Line, Rest);
      }
    }
    close(Text.end(), /*Closed=*/false);
    if (!Result.Problem && Result.Functions.empty())
      Result.Problem = {Text.rtrim().take_back(1),
                        "the file ends without a machine function; it may be "
                        "cut short"};
    Result.RunLines = std::move(Script.Lines);
    Result.IsExpectedToFail = Script.IsExpectedToFail;
    return std::move(Result);
  }

private:
  void open(const char *At, bool HoldsIR) {
    Begin = At;
    IsIR = HoldsIR;
  }

  void startContent(StringRef Line, StringRef Rest) {
    StringRef Content = skipBlanks(Line);
    bool IsInIR = Begin && IsIR;
    if (!IsInIR && startsBlockScalar(Content) && scalarAt(Content).size() <= 3)
      return open(Rest.begin(), /*HoldsIR=*/true);
    HasContent = true;
    if (!IsInIR && Content.starts_with("{"))
      Result.Problem = inFlowStyle(Content);
    else if (!Begin && keyOf(Content).empty())
      Result.Problem = notMir(Line);
    // YAML lets a document start without a marker.
    if (!Begin)
      open(Line.begin(), /*HoldsIR=*/false);
  }

  void close(const char *End, bool Closed) {
    if (HasContent && IsIR && (Result.IR.data() || !Result.Functions.empty()))
      Result.Problem = {between(Begin, Begin),
                        "a second module starts here; give each dump a file "
                        "of its own"};
    else if (HasContent && IsIR)
      Result.IR = between(Begin, End);
    else if (HasContent)
      Result.Functions.push_back({between(Begin, End), Closed, {}, {}});
    Begin = nullptr;
    HasContent = false;
  }

  Documents Result;
  RunLineScanner Script;
  const char *Begin = nullptr;
  bool IsIR = false;
  bool HasContent = false;
};

Documents unreadable(TextProblem Problem) {
  Documents Result;
  Result.Problem = std::move(Problem);
  return Result;
}

} // namespace

Documents scanDocuments(StringRef Text) {
  if (std::optional<TextProblem> Form = unsupportedForm(Text))
    return unreadable(*Form);
  Text = withoutBOM(Text);
  if (Text.ltrim().empty())
    return unreadable({Text.take_front(0), "the file is empty"});
  if (Text.starts_with("BC\xC0\xDE"))
    return unreadable({{},
                       "this is LLVM bitcode, not MIR; run 'mirfix blame' "
                       "on it"});
  if (size_t Zero = Text.find('\0'); Zero != StringRef::npos)
    return unreadable({Text.substr(Zero, 1),
                       "this is a binary file, not MIR: it has a NUL byte; "
                       "MIR must be saved as UTF-8"});
  return isLog(Text) ? scanLog(Text) : DocumentScanner().scan(Text);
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

} // namespace mirfix
