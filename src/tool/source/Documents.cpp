// The YAML frame and the RUN lines of a file. Only its outline is read here:
// LLVM's YAML parser would copy and check megabytes of IR and instructions.

#include "source/Documents.h"

#include "source/InputKind.h"
#include "source/Scalars.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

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

/// For one line. Definitions may name each other without end.
constexpr unsigned MaxExpansions = 64;

class RunLineScanner : public TestScript {
public:
  /// Takes any line of the file, in order.
  void scan(StringRef Line) {
    Line = skipBlanks(Line);
    if (HasEnded || !(Line.starts_with("#") || Line.starts_with(";")))
      return;
    Line = Line.ltrim("#; \t").rtrim();
    HasEnded = Line == "END.";
    IsExpectedToFail |= Line.starts_with("XFAIL:");
    if (Line.consume_front("REQUIRES:"))
      for (StringRef Feature : llvm::split(Line, ','))
        if (Feature.trim() != "asserts" && !Feature.ends_with("-target"))
          UnknownFeature = Feature.trim();
    bool Runs = Line.consume_front("RUN:");
    if (!Runs && !Line.consume_front("DEFINE:") &&
        !Line.consume_front("REDEFINE:"))
      return;

    std::string *Into = Continued;
    if (!Into && Runs) {
      Into = &RunLines.emplace_back(RunLine{Line.trim(), {}}).Command;
    } else if (!Into) {
      auto [Name, Value] = Line.split('=');
      Into = &(Definitions[Name.trim()] = "");
      Line = Value.ltrim();
    }
    Continued = Line.consume_back("\\") ? Into : nullptr;
    // As in lit, a definition is expanded where it is used.
    unsigned Budget = Runs ? MaxExpansions : 0;
    std::string Expanded;
    expand(Line, Budget, Expanded);
    *Into += Expanded;
  }

private:
  void expand(StringRef Text, unsigned &Budget, std::string &Into) const {
    for (size_t At; Budget && (At = Text.find("%{")) != StringRef::npos;) {
      --Budget;
      Into += Text.take_front(At);
      Text = Text.drop_front(At);
      auto Found = Definitions.find(Text.take_front(Text.find('}') + 1));
      bool IsDefined = Found != Definitions.end() && !Found->first().empty();
      if (IsDefined)
        expand(Found->second, Budget, Into);
      else
        Into += "%{";
      Text = Text.drop_front(IsDefined ? Found->first().size() : 2);
    }
    Into += Text;
  }

  llvm::StringMap<std::string> Definitions; ///< By name, such as "%{llc}".
  std::string *Continued = nullptr;         ///< What ended in a backslash.
  bool HasEnded = false;
};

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
    static_cast<TestScript &>(Result) = std::move(Script);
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

TestScript scanTestScript(StringRef Text) {
  RunLineScanner Scanner;
  for (Text = withoutBOM(Text); !Text.empty();)
    Scanner.scan(takeLine(Text));
  return Scanner;
}

std::vector<std::string> commandsOf(ArrayRef<RunLine> Lines) {
  auto Commands = llvm::map_range(Lines, std::mem_fn(&RunLine::Command));
  return {Commands.begin(), Commands.end()};
}

} // namespace mirfix
