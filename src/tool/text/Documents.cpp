// The YAML frame of a .mir file. Only its outline is read here: LLVM's YAML
// parser would copy and check megabytes of IR and instructions.

#include "text/Documents.h"

#include "support/Format.h"
#include "text/Lines.h"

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
  StringRef Key = Line.take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_' || C == '-'; });
  return isMarker(skipBlanks(Line.drop_front(Key.size())), ":") ? Key : "";
}

StringRef valueOf(StringRef Line) {
  StringRef Value = skipBlanks(Line.substr(Line.find(':') + 1));
  if (Value.starts_with("#"))
    return Value.take_front(0);
  if (Value.starts_with("'") || Value.starts_with("\""))
    return Value.take_front(Value.rfind(Value[0]) + 1);
  return Value.substr(0, std::min(Value.find(" #"), Value.find("\t#"))).rtrim();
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
        open(Rest.begin(), skipBlanks(Line.drop_front(3)).starts_with("|"));
      } else if (isMarker(Line, "...")) {
        close(Line.begin(), /*Closed=*/true);
        Result.UsesEndMarkers = true;
      } else if (!HasContent && !isEmptyOrComment(Line)) {
        startContent(Line);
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

  void startContent(StringRef Line) {
    HasContent = true;
    if (Begin)
      return;
    // YAML lets a document start without a marker.
    if (keyOf(skipBlanks(Line)).empty())
      Result.Problem = notMir(Line);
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
  if (!Text.contains('\n') && Text.contains('\r'))
    return unreadable(
        {Text.take_front(0),
         "the lines end in a bare CR; save the file with LF or CRLF"});
  return isLog(Text) ? scanLog(Text) : DocumentScanner().scan(Text);
}

const HeaderEntry *FunctionText::find(StringRef Key) const {
  const auto *Found = llvm::find_if(
      Header, [&](const HeaderEntry &Entry) { return Entry.Key == Key; });
  return Found == Header.end() ? nullptr : Found;
}

FunctionText scanMirFunction(StringRef Document) {
  FunctionText Result;
  auto Fail = [&](StringRef Where, std::string Message) {
    if (!Result.Problem)
      Result.Problem = {Where, std::move(Message)};
  };

  size_t KeyIndent = StringRef::npos;
  for (StringRef Rest = Document; !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    StringRef Content = skipBlanks(Line);
    if (Content.empty() || Content[0] == '#')
      continue;
    size_t Indent = Line.size() - Content.size();
    if (Result.Header.empty() ||
        (Indent <= KeyIndent && !isMarker(Content, "-") && Content[0] != ';')) {
      StringRef Key = keyOf(Content);
      if (Key.empty()) {
        Fail(Content, "expected 'key: value'; instructions must be indented "
                      "under 'body: |'");
        break;
      }
      if (Result.find(Key)) {
        Fail(Key, formatted("duplicate key '{}'; '---' must come between "
                            "two functions",
                            Key));
        break;
      }
      KeyIndent = Indent;
      Result.Header.push_back({Key, valueOf(Content), Line});
    }
    StringRef &Text = Result.Header.back().Text;
    Text = between(Text.begin(), Rest.begin());
  }

  if (const HeaderEntry *Name = Result.find("name"))
    Result.Name = Name->Value;
  else
    Fail(Document.ltrim().take_front(1),
         "this is not a machine function: it has no 'name'");
  if (const HeaderEntry *Body = Result.find("body")) {
    Result.Body = Body->Text;
    takeLine(Result.Body);
    if (!Body->Value.starts_with("|") && Body->Value != "''")
      Fail(Body->Key, "expected '|' after 'body:'");
  }
  return Result;
}

} // namespace mirfix
