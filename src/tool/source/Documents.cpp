// The YAML frame of a .mir file. Only its outline is read here: LLVM's YAML
// parser would copy and check megabytes of IR and instructions.

#include "source/Documents.h"

#include "source/InputKind.h"
#include "source/Scalars.h"

namespace mirfix {
namespace {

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
      // Nearly all lines are inside a document, and no comments.
      if (StringRef Content = skipBlanks(Line);
          HasContent && Line.starts_with(" ") && !Content.starts_with("#") &&
          !Content.starts_with(";"))
        continue;
      Script.scan(Line);
      if (isMarker(Line, "---")) {
        close(Line.begin(), /*Closed=*/true);
        StringRef Value = scalarAt(Line.drop_front(3));
        open(Rest.begin(), startsBlockScalar(Value));
        if (startsFlow(Value))
          Result.Problem = inFlowStyle(Value);
      } else if (isMarker(Line, "...")) {
        close(Line.begin(), /*Closed=*/true);
      } else if (!HasContent && !isYAMLFiller(Line)) {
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

} // namespace

Documents scanDocuments(StringRef Text) {
  auto [Kind, Problem] = classifyInput(Text);
  if (Kind == InputKind::Bitcode)
    Problem = {{}, "this is LLVM bitcode, not MIR; run 'mirfix blame' on it"};
  if (size_t Zero = Text.find('\0'); !Problem && Zero != StringRef::npos)
    Problem = {Text.substr(Zero, 1), "this is a binary file, not MIR: it has a "
                                     "NUL byte; MIR must be saved as UTF-8"};
  if (!Problem)
    return DocumentScanner().scan(withoutBOM(Text));
  Documents Unreadable;
  Unreadable.Problem = std::move(Problem);
  return Unreadable;
}

} // namespace mirfix
