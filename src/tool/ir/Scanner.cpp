#include "ir/Scanner.h"

#include "syntax/BareNames.h"

namespace mirfix {

/// A '#' before anything but a number starts a comment of YAML.
static StringRef skipIRComments(StringRef Text) {
  for (;;) {
    while (!Text.empty() && (isBlank(Text[0]) || Text[0] == '\n'))
      Text = Text.drop_front();
    if (Text.starts_with(";") ||
        (Text.starts_with("#") && !(Text.size() > 1 && llvm::isDigit(Text[1]))))
      Text = Text.substr(Text.find('\n'));
    else if (Text.consume_front("/*"))
      Text = Text.substr(Text.find("*/")).substr(2);
    else
      return Text;
  }
}

/// Removes the token at the very front.
static StringRef takeLexeme(StringRef &Text) {
  auto IsTokenChar = [](char C) {
    return isIdentifierChar(C) || C == '\\' || C == ':';
  };
  StringRef Rest = Text.substr(hasSigil(Text));
  if (Rest.consume_front("\""))
    Rest = Rest.substr(Rest.find('"')).substr(1);
  else
    Rest = between(llvm::find_if_not(Rest, IsTokenChar), Rest.end());
  StringRef Token =
      Text.take_front(std::max<size_t>(Text.size() - Rest.size(), 1));
  Text = Text.substr(Token.size());
  return Token;
}

StringRef takeToken(StringRef &Text) {
  return takeLexeme(Text = skipIRComments(Text));
}

bool isNext(StringRef Text, char C) {
  return skipIRComments(Text).starts_with(C);
}

StringRef takeGroup(StringRef &Text) {
  const char *Begin = skipIRComments(Text).begin();
  int Depth = 0;
  do {
    StringRef Token = takeToken(Text);
    Depth += (Token == "(" || Token == "{") - (Token == ")" || Token == "}");
  } while (Depth > 0 && !Text.empty());
  return between(Begin, Text.begin());
}

static bool startsEntity(StringRef Token, StringRef After) {
  if (hasSigil(Token))
    return isNext(After, '=');
  if (Token == "target")
    return !isNext(After, '(');
  return Token == "define" || Token == "declare" || Token == "attributes" ||
         Token == "module" || Token == "source_filename" ||
         Token.starts_with("uselistorder");
}

StringRef takeEntity(StringRef &Text) {
  StringRef Entity = takeToken(Text);
  for (StringRef Rest = Text, Token;
       !(Token = takeToken(Rest)).empty() && !startsEntity(Token, Rest);)
    Text = Rest;
  return between(Entity.begin(), Text.begin());
}

StringRef takeReference(StringRef &Line) {
  while (!(Line = Line.substr(Line.find_first_of("@%!#$\""))).empty()) {
    const char *Begin = Line.begin();
    if (takeLexeme(Line) == "#")
      Line = Line.drop_while(llvm::isDigit);
    if (*Begin != '"')
      return between(Begin, Line.begin());
  }
  return {};
}

StringRef takeGlobalName(StringRef &Text) {
  StringRef Token = takeToken(Text);
  while (!Token.empty() && Token[0] != '@')
    Token = takeToken(Text);
  return Token;
}

static StringRef nameOf(StringRef Line) {
  bool IsFunction = Line.starts_with("define ") || Line.starts_with("declare ");
  if (!IsFunction && !Line.consume_front("attributes ") &&
      Line.find_first_of("@%!$") != 0)
    return {};
  StringRef Name = IsFunction ? takeGlobalName(Line) : takeReference(Line);
  // Nothing refers to named metadata, such as the module's flags.
  return Name.starts_with("!") && Name.find_first_of("0123456789") != 1
             ? StringRef()
             : Name;
}

std::vector<IREntity> entitiesOf(StringRef IR) {
  std::vector<IREntity> Result;
  while (!IR.empty()) {
    StringRef Line = takeLine(IR), Name = nameOf(Line.ltrim()), Header;
    if (Line.ltrim().starts_with("define ") && !Name.empty()) {
      // The return type and the name may hold braces too.
      StringRef Back = between(Name.end(), Line.end());
      Header = between(Line.begin(), Back.substr(0, Back.rfind('{')).end());
      for (StringRef Last = Line.trim().take_back();
           !IR.empty() && Last != "}";)
        Last = takeLine(IR).trim();
    }
    Result.push_back({Name, between(Line.begin(), IR.begin()), Header});
  }
  return Result;
}

} // namespace mirfix
