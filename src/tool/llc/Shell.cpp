// Splits a command line as a shell does. LLVM's tokenisers know quotes, but no
// operators, and do not say afterwards which characters were quoted.

#include "llc/LlcOptions.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static bool isShellOperator(char C) { return StringRef("|&;()<>").contains(C); }

static std::string takeShellWord(StringRef &Rest) {
  std::string Word;
  char Closer = 0;
  while (!Rest.empty() &&
         (Closer || !(llvm::isSpace(Rest[0]) || isShellOperator(Rest[0])))) {
    char C = Rest[0];
    Rest = Rest.drop_front();
    if (C == '\\' && !Rest.empty() &&
        (!Closer || (Closer == '"' && StringRef("\"\\$`").contains(Rest[0])))) {
      Word += Rest[0];
      Rest = Rest.drop_front();
    } else if (Closer && C == Closer) {
      Closer = 0;
    } else if (!Closer && (C == '"' || C == '\'')) {
      Closer = C;
    } else {
      Word += C;
      // Such as lit's %(line) and the shell's $(pwd).
      if (!Closer && (C == '%' || C == '$') && Rest.consume_front("("))
        Closer = ')';
    }
  }
  return Word;
}

/// Removes an operator such as "<", "2>&" or "&>>".
static bool takeRedirection(StringRef &Rest) {
  StringRef Operator = Rest.drop_while(llvm::isDigit);
  if (!Operator.starts_with("<") && !Operator.starts_with(">") &&
      !Rest.starts_with("&>"))
    return false;
  Rest = Operator.ltrim("<>&");
  Rest.consume_front("|");
  return true;
}

std::vector<std::vector<std::string>> splitCommands(StringRef Line) {
  std::vector<std::vector<std::string>> Commands(1);
  while (!(Line = Line.ltrim()).empty() && Line[0] != '#') {
    if (takeRedirection(Line)) {
      takeShellWord(Line = Line.ltrim());
    } else if (isShellOperator(Line[0])) {
      Line = Line.drop_front();
      Commands.emplace_back();
    } else {
      Commands.back().push_back(takeShellWord(Line));
    }
  }
  llvm::erase_if(Commands, [](const auto &Words) { return Words.empty(); });
  return Commands;
}

std::string escapeOperators(StringRef Arguments) {
  std::string Line;
  for (char C : Arguments) {
    if (isShellOperator(C) || C == '\'' || C == '#')
      Line += '\\';
    Line += C;
  }
  return Line;
}

} // namespace mirfix
