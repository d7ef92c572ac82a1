#include "source/RunLines.h"

#include "source/Lines.h"

namespace mirfix {

/// For one line. Definitions may name each other without end.
constexpr unsigned MaxExpansions = 64;

void RunLineScanner::expand(StringRef Text, unsigned &Budget,
                            std::string &Into) const {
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

void RunLineScanner::scan(StringRef Line) {
  Line = skipBlanks(Line);
  if (HasEnded || !(Line.starts_with("#") || Line.starts_with(";")))
    return;
  Line = Line.ltrim("#; \t").rtrim();
  HasEnded = Line == "END.";
  IsExpectedToFail |= Line.starts_with("XFAIL:");
  bool Runs = Line.consume_front("RUN:");
  if (!Runs && !Line.consume_front("DEFINE:") &&
      !Line.consume_front("REDEFINE:"))
    return;

  std::string *Into = Continued;
  if (!Into && Runs) {
    Into = &Lines.emplace_back(RunLine{Line.trim(), {}}).Command;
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

std::vector<std::string> runCommandsOf(StringRef Text) {
  RunLineScanner Scanner;
  for (Text = withoutBOM(Text); !Text.empty();)
    Scanner.scan(takeLine(Text));
  return commandsOf(Scanner.Lines);
}

std::vector<std::string> commandsOf(ArrayRef<RunLine> Lines) {
  auto Commands = llvm::map_range(Lines, std::mem_fn(&RunLine::Command));
  return {Commands.begin(), Commands.end()};
}

} // namespace mirfix
