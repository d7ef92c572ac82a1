#include "syntax/BareNames.h"

#include "source/Scalars.h"

namespace mirfix {

static bool endsOperand(StringRef Rest) {
  return Rest.empty() || StringRef(",;: \t\r\n{").contains(Rest[0]);
}

/// A log does not list the names, so one ends where llc's own punctuation
/// starts.
static bool endsNameInLog(StringRef Rest) {
  for (StringRef Separator :
       {", ", " :: ", " + ", " - ", "; ", " {\n", " {\r", "\r", "\n"})
    if (Rest.starts_with(Separator))
      return true;
  return Rest.empty() || (Rest[0] == ')' && endsOperand(Rest.drop_front()));
}

/// \p Rest follows "%stack.". Returns what follows the name.
static StringRef skipStackName(StringRef Rest, const NameSyntax &Function) {
  unsigned Id = 0;
  if (Rest.consumeInteger(10, Id) || !Rest.consume_front("."))
    return Rest;
  auto Odd = Function.OddStackNames.find(Id);
  if (Odd != Function.OddStackNames.end() && Rest.consume_front(Odd->second))
    return Rest;
  Rest = Rest.drop_while(isIdentifierChar);
  while (Function.IsLog && !endsNameInLog(Rest))
    Rest = Rest.drop_front();
  return Rest;
}

/// Of "<mcsymbol NAME>". A person quotes an odd name, and llc does not.
static size_t symbolLength(StringRef Text) {
  constexpr llvm::StringLiteral Quoted = "<mcsymbol \"";
  size_t At =
      Text.starts_with(Quoted) ? Text.find_first_of("\"\n", Quoted.size()) : 0;
  for (; At < Text.size() && Text[At] != '\n'; ++At)
    if (Text[At] == '>' && endsOperand(Text.substr(At + 1)))
      return At + 1;
  return 0;
}

StringRef takeObjectHead(StringRef &Object, unsigned &Id) {
  StringRef Rest = Object.ltrim();
  if (!Rest.consume_front("- { id: ") || Rest.consumeInteger(0, Id) ||
      Id >= 1U << 30)
    return {};
  StringRef Name = Rest.take_front(0);
  if (Rest.consume_front(", name: ")) {
    // A name that holds one of these is quoted.
    size_t Stop = Rest.find_first_of(":#}");
    Name = Rest.substr(0, Stop);
    if (Rest.starts_with("'") || Rest.starts_with("\""))
      Name = scalarAt(Rest.split('\n').first);
    else if (!Rest.substr(Stop).starts_with("}"))
      Name = Name.rsplit(',').first;
    Name = Name.rtrim();
    Rest = Rest.drop_front(Name.size());
  }
  Object = Rest;
  return Name;
}

std::map<unsigned, std::string> oddStackNames(StringRef Stack) {
  std::map<unsigned, std::string> Names;
  for (; !Stack.empty(); takeLine(Stack)) {
    unsigned Id = 0;
    StringRef Name = takeObjectHead(Stack, Id);
    if (Name != "''" && !llvm::all_of(Name, isIdentifierChar))
      Names[Id] = scalarValue(Name);
  }
  return Names;
}

size_t measureOpaque(StringRef Text, const NameSyntax &Function) {
  if (Text.starts_with("\"")) {
    size_t Close = Text.find('"', 1);
    return Close == StringRef::npos || Text.take_front(Close).contains('\n')
               ? 0
               : Close + 1;
  }
  if (Text.starts_with("/*")) {
    size_t Close = Text.find("*/", 2);
    return Close == StringRef::npos ? 0 : Close + 2;
  }
  if (StringRef Rest = Text; Rest.consume_front("%stack."))
    return Text.size() - skipStackName(Rest, Function).size();
  return Text.starts_with("<mcsymbol ") ? symbolLength(Text) : 0;
}

size_t findLabelEnd(StringRef Line) {
  for (size_t At = Line.find(':'); At != StringRef::npos;
       At = Line.find(':', At + 1)) {
    StringRef After = Line.substr(At + 1), Next = skipBlanks(After);
    if (Next.empty() || (isBlank(After[0]) &&
                         (Next.starts_with(";") || Next.starts_with("/*"))))
      return At;
  }
  return StringRef::npos;
}

} // namespace mirfix
