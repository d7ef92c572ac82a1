#include "ir/IRProjection.h"
#include "ir/Scanner.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

bool isTypeDefinition(StringRef Text) {
  return takeToken(Text).starts_with("%") && takeToken(Text) == "=" &&
         takeToken(Text) == "type";
}

/// Such as `!0 = !{i32 1, !"target-abi", !"lp64"}`.
bool isModuleFlag(StringRef Text) {
  return Text.starts_with("!") && Text.contains('{') &&
         (Text.contains("!\"target-abi\"") ||
          Text.contains("!\"override-stack-"));
}

/// Whether an entity to keep may start on this line, which most do not.
bool isWorthReading(StringRef Line, StringRef Onward) {
  if (Line.empty() || Line[0] == ';' || Line[0] == '#')
    return false;
  if (Line[0] == '!')
    return isModuleFlag(Line);
  // Another entity may follow the end of a body.
  if (Line.drop_back().contains('}'))
    return true;
  if (Line[0] == '%')
    return isTypeDefinition(Onward);
  return hasSigil(Line) || Line.starts_with("de") ||
         Line.starts_with("attributes") || Line.starts_with("target") ||
         Line.starts_with("source_filename") || Line.starts_with("module") ||
         Line.starts_with("/*");
}

/// Removes what follows the name of an attachment: `!7`, `!{}` or `!DIFile()`.
void skipMetadataNode(StringRef &Text) {
  if (takeToken(Text).find_first_of("0123456789") != 1)
    takeGroup(Text);
}

/// The header at the front of \p Text, without what refers to things that the
/// projection lacks.
std::string selfContained(StringRef Text) {
  std::string Kept;
  bool IsNamed = false, IsInData = false;
  while (!Text.empty() && (!IsNamed || IsInData || !isNext(Text, '{'))) {
    const char *Begin = Text.begin();
    StringRef Group = takeGroup(Text);
    IsNamed |= Group.starts_with("@");
    if (Group == "prefix" || Group == "prologue" || Group == "personality")
      IsInData = Group != "personality";
    if (Group.starts_with("!"))
      skipMetadataNode(Text);
    else if (Group == "comdat" && isNext(Text, '('))
      takeGroup(Text);
    else if (Group != "comdat" && !IsInData)
      Kept += between(Begin, Text.begin());
  }
  return Kept;
}

class Projector {
public:
  explicit Projector(StringRef IR) : IR(IR) {}

  std::string project() {
    for (StringRef Rest = IR; !Rest.empty();) {
      StringRef Onward = skipBlanks(Rest);
      if (!isWorthReading(skipBlanks(takeLine(Rest)), Onward))
        continue;
      do
        consider(takeEntity(Onward));
      while (!Onward.empty() && !endsLine(Onward));
      Rest = Onward;
    }
    if (!Flags.empty())
      Result += "\n!llvm.module.flags = !{" + llvm::join(Flags, ", ") + "}";
    return std::move(Result);
  }

private:
  static bool endsLine(StringRef Text) {
    Text = skipBlanks(Text);
    return Text.starts_with("\n") || Text.starts_with(";");
  }

  void consider(StringRef Entity) {
    StringRef Rest = Entity, First = takeToken(Rest);
    if (First == "define") {
      keep(Entity, selfContained(Entity) + " { unreachable }");
    } else if (First == "declare" &&
               !takeGlobalName(Rest).ltrim("@\"").starts_with("llvm.")) {
      keep(Entity, selfContained(Entity));
    } else if (First == "attributes" || isTypeDefinition(Entity)) {
      keep(Entity, Entity);
    } else if (First.starts_with("@")) {
      keep(Entity, First.str() + " = external global i8");
    } else if (isModuleFlag(Entity)) {
      Flags.push_back(First);
      keep(Entity, Entity);
    }
  }

  void keep(StringRef Original, StringRef Text) {
    for (StringRef Skipped = between(Counted, Original.begin());
         !(Skipped = Skipped.substr(Skipped.find('\n'))).empty();
         Skipped = Skipped.drop_front())
      ++SourceLine;
    Counted = Original.begin();
    if (SourceLine > ResultLine)
      Result.append(SourceLine - ResultLine, '\n');
    ResultLine = std::max(ResultLine, SourceLine) + Text.count('\n');
    Result += ' ';
    Result += Text;
  }

  StringRef IR;
  std::string Result;
  SmallVector<StringRef> Flags;
  const char *Counted = IR.begin();
  size_t SourceLine = 0;
  size_t ResultLine = 0;
};

} // namespace

std::string projectIR(StringRef IR) { return Projector(IR).project(); }

StringRef tripleOf(StringRef IR) {
  for (StringRef Rest = IR; !Rest.empty();) {
    StringRef Onward = Rest;
    StringRef Line = skipBlanks(takeLine(Rest));
    if (!Line.contains("target"))
      continue;
    while (Onward.begin() < Line.end())
      if (takeToken(Onward) == "target" && takeToken(Onward) == "triple" &&
          takeToken(Onward) == "=")
        return takeToken(Onward).trim('"');
    Rest = between(std::max(Rest.begin(), Onward.begin()), IR.end());
  }
  return {};
}

} // namespace mirfix
