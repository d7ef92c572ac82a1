// Splits a command line as a shell does. LLVM's tokenisers know quotes, but no
// operators, and do not say afterwards which characters were quoted.

#include "llc/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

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

/// Removes an operator such as "<", "2>&" or "&>>", and returns it.
static StringRef takeRedirection(StringRef &Rest) {
  StringRef Whole = Rest, Operator = Rest.drop_while(llvm::isDigit);
  if (Operator.starts_with("<") || Operator.starts_with(">") ||
      Rest.starts_with("&>")) {
    Rest = Operator.ltrim("<>&");
    Rest.consume_front("|");
  }
  return Whole.drop_back(Rest.size());
}

/// Leaves out what only wraps the program, as in `env X=y not --crash llc`.
static void addWord(ShellCommand &Command, std::string Word) {
  StringRef Name = llvm::sys::path::filename(Word).ltrim('%');
  bool Wraps =
      Name == "env" || Word == "--crash" || StringRef(Word).contains('=');
  if (Command.Words.empty() && (Name == "not" || Name == "!"))
    Command.IsNegated = !Command.IsNegated;
  else if (!Command.Words.empty() || !Wraps)
    Command.Words.push_back(std::move(Word));
}

std::vector<ShellCommand> splitCommands(StringRef Line) {
  std::vector<ShellCommand> Commands(1);
  while (!(Line = Line.ltrim()).empty() && Line[0] != '#') {
    if (StringRef Operator = takeRedirection(Line); !Operator.empty()) {
      std::string File = takeShellWord(Line = Line.ltrim());
      if (Operator == "<")
        Commands.back().Input = File;
      else if (Operator == ">" || Operator == ">>")
        Commands.back().Output = File;
      Commands.back().Appends |= Operator == ">>";
    } else if (isShellOperator(Line[0])) {
      Commands.emplace_back().IsPiped =
          !Line.consume_front("||") && Line.starts_with("|");
      Line = Line.substr(!Line.empty() && isShellOperator(Line[0]));
    } else {
      addWord(Commands.back(), takeShellWord(Line));
    }
  }
  llvm::erase_if(Commands, [](const auto &Each) { return Each.Words.empty(); });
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
