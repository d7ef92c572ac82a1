#include "text/IRProjection.h"

#include "text/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

constexpr size_t NotFound = StringRef::npos;

/// The first of \p Stops that is outside strings, comments and parentheses.
size_t findOutside(StringRef Text, StringRef Stops, size_t From = 0) {
  int Depth = 0;
  for (size_t At = From; At < Text.size(); ++At) {
    char C = Text[At];
    if (Depth == 0 && !llvm::isAlnum(C) && llvm::is_contained(Stops, C))
      return At;
    if (C == '"')
      At = std::min(Text.find('"', At + 1), Text.size());
    if (C == ';')
      At = std::min(Text.find('\n', At), Text.size()) - 1;
    Depth += (C == '(') - (C == ')');
  }
  return NotFound;
}

bool startsWithWord(StringRef Line, StringRef Word) {
  return Line.consume_front(Word) && !Line.empty() && isBlank(Line[0]);
}

bool isTypeDefinition(StringRef Line) {
  if (!Line.starts_with("%"))
    return false;
  size_t Equals = Line.find('=');
  StringRef Value = skipBlanks(Line.substr(Equals).substr(1));
  return Value.starts_with("type");
}

/// Such as `!0 = !{i32 1, !"target-abi", !"lp64"}`.
bool isModuleFlag(StringRef Line) {
  return Line.starts_with("!") && (Line.contains("!\"target-abi\"") ||
                                   Line.contains("!\"override-stack-"));
}

/// Cuts a header where it refers to what the projection lacks.
std::string selfContained(StringRef Header) {
  std::string Kept;
  bool Dropping = false;
  for (size_t At = findOutside(Header, "@"); !Header.empty(); At = 0) {
    size_t End = findOutside(Header, " \t\r\n", At == NotFound ? 0 : At);
    StringRef Word = Header.substr(0, End);
    Header = Header.substr(Word.size() + 1);
    if (Word == "prefix" || Word == "prologue" || Word.starts_with("!"))
      Dropping = true;
    else if (Word == "personality")
      Dropping = false;
    if (!Dropping && Word != "comdat" && !Word.starts_with("comdat("))
      Kept += Word.str() + (Word.contains(';') ? '\n' : ' ');
  }
  return Kept;
}

class Projector {
public:
  explicit Projector(StringRef IR) : IR(IR) {}

  std::string project() {
    for (StringRef Rest = IR; !Rest.empty();) {
      StringRef Line = skipBlanks(takeLine(Rest));
      StringRef Onward = between(Line.begin(), IR.end());
      if (startsWithWord(Line, "define"))
        keepDefinition(Onward);
      else if (startsWithWord(Line, "declare"))
        keepDeclaration(Onward);
      else if (startsWithWord(Line, "attributes") || isTypeDefinition(Line))
        keepBraced(Onward);
      else if (isModuleFlag(Line))
        keepModuleFlag(Line);
      Rest = between(std::max(Rest.begin(), Consumed), IR.end());
    }
    if (!Flags.empty())
      Result += "\n!llvm.module.flags = !{" + llvm::join(Flags, ", ") + "}";
    return std::move(Result);
  }

private:
  void keep(StringRef Original, StringRef Text) {
    for (StringRef Skipped = between(Counted, Original.begin());
         !(Skipped = Skipped.substr(Skipped.find('\n'))).empty();
         Skipped = Skipped.drop_front())
      ++SourceLine;
    Counted = Original.begin();
    Consumed = Original.end();
    if (SourceLine > ResultLine)
      Result.append(SourceLine - ResultLine, '\n');
    ResultLine = std::max(ResultLine, SourceLine) + Text.count('\n');
    Result += Text;
  }

  void keepDefinition(StringRef Text) {
    size_t Open = findOutside(Text, "{", findOutside(Text, "@"));
    StringRef Header = Text.substr(0, Open);
    keep(Header, selfContained(Header) + "{ unreachable }");
  }

  void keepDeclaration(StringRef Text) {
    size_t Name = findOutside(Text, "@");
    StringRef Whole = Text.substr(0, findOutside(Text, "\n", Name));
    Consumed = Whole.end();
    if (Text.substr(Name).starts_with("@llvm."))
      return;
    // Attachments, such as `!dbg !7`, come first here.
    StringRef Rest = skipBlanks(Whole.drop_front(strlen("declare")));
    while (Rest.starts_with("!"))
      Rest = skipBlanks(Rest.drop_until(isBlank));
    keep(Whole, "declare " + selfContained(Rest));
  }

  void keepBraced(StringRef Text) {
    size_t At = 0;
    for (int Depth = 0; (At = findOutside(Text, "{}\n", At)) != NotFound;
         ++At) {
      Depth += (Text[At] == '{') - (Text[At] == '}');
      if (Depth <= 0 && Text[At] == '\n')
        break;
    }
    keep(Text.substr(0, At), Text.substr(0, At));
  }

  void keepModuleFlag(StringRef Line) {
    Flags.push_back(Line.split('=').first.rtrim());
    keep(Line, Line);
  }

  StringRef IR;
  std::string Result;
  SmallVector<StringRef> Flags;
  const char *Consumed = IR.begin();
  const char *Counted = IR.begin();
  size_t SourceLine = 0;
  size_t ResultLine = 0;
};

} // namespace

std::string projectIR(StringRef IR) { return Projector(IR).project(); }

StringRef tripleOf(StringRef IR) {
  for (StringRef Rest = IR; !Rest.empty();) {
    StringRef Line = skipBlanks(takeLine(Rest));
    if (Line.consume_front("target") && skipBlanks(Line).starts_with("triple"))
      return Line.split('"').second.split('"').first;
  }
  return {};
}

} // namespace mirfix
