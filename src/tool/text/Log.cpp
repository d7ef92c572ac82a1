// The dumps that -print-after-all and -verify-machineinstrs print, amid other
// text.

#include "text/Documents.h"
#include "text/Lines.h"
#include "text/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {
namespace {

constexpr llvm::StringLiteral DumpStart = "# Machine code for function ";
constexpr llvm::StringLiteral DumpEnd = "# End machine code for function ";

/// "If Converter (if-converter) ***:" names the pass "if-converter".
StringRef passOf(StringRef Title) {
  Title = Title.substr(0, Title.rfind(" ***")).split(" on ").first.trim();
  if (!Title.consume_back(")"))
    return Title;
  auto [Name, Argument] = Title.rsplit('(');
  return Argument.empty() ? Name.rtrim() : Argument;
}

/// Test runners and CI put a margin before each line, such as a time.
size_t findDumpStart(StringRef Line) {
  return Line.contains('#') ? Line.find(DumpStart) : StringRef::npos;
}

bool isLabel(StringRef Line) {
  Line = skipBlanks(Line.drop_while(llvm::isDigit));
  Line.consume_front("B");
  return skipBlanks(Line).starts_with("bb.");
}

class LogScanner {
public:
  Documents scan(StringRef Text) {
    Result.IsLog = true;
    Margin = findDumpStart(
        lineAround(Text, Text.substr(Text.find(DumpStart)).begin()));
    for (StringRef Rest = Text; !Rest.empty();) {
      StringRef Line = takeLine(Rest);
      if (Begin && Line.substr(Margin).starts_with(DumpEnd)) {
        close(Line.begin(), /*Closed=*/true);
      } else if (size_t At = findDumpStart(Line); At != StringRef::npos) {
        close(Line.begin(), /*Closed=*/false);
        Begin = Line.begin();
        Margin = At;
      } else if (std::optional<Complaint> Said = scanComplaint(Line, Rest)) {
        add(std::move(*Said));
      } else if (StringRef Command = Line.split("Program arguments: ").second;
                 !Command.empty()) {
        Result.RunLines.push_back({Command, escapeOperators(Command)});
      } else if (!Begin) {
        readOtherText(Line.substr(Margin));
      }
    }
    close(Text.end(), /*Closed=*/false);
    return std::move(Result);
  }

private:
  void readOtherText(StringRef Line) {
    if (Line.consume_front("# *** IR Dump After ") ||
        Line.consume_front("*** IR Dump After ")) {
      // A machine module pass prints the IR, and no function.
      if (!Pass.empty())
        ModulePass = Pass;
      Pass = passOf(Line);
      AfterPrologue = Pass == "prologepilog";
    } else if (Line.consume_front("# After ")) {
      Pass = Line.trim();
      AfterPrologue = Pass.starts_with("Prologue/Epilogue Insertion");
    } else if (Line.consume_front("# *** IR Dump Before ")) {
      Pass = std::exchange(RunningPass, passOf(Line));
      AfterPrologue = false;
    } else if (Line.starts_with("target triple") && !Result.IR.data()) {
      Result.IR = Line;
    }
  }

  void close(const char *End, bool Closed) {
    if (!Begin)
      return;
    Result.Functions.push_back(
        {between(Begin, End), Closed, std::exchange(Pass, {}), ModulePass});
    recall(Result.Functions.back());
    Begin = nullptr;
    AfterPrologue = false;
  }

  /// Links a dump to the earlier ones of its function.
  void recall(FunctionDocument &Dump) {
    FunctionText Text = scanLogFunction(Dump.Text);
    History &Past = Histories[Text.Name];
    bool IsAllocated = Text.Properties.contains("NoVRegs");
    if (!IsAllocated && Text.Properties.contains("IsSSA"))
      Past = {Dump.Text, {}};
    // Without its start, one compile cannot be told from the next.
    if (Past.LastInSSA.empty() || !IsAllocated)
      Past.FirstWithPrologue = {};
    if (AfterPrologue || (IsAllocated && Past.FirstWithPrologue.empty() &&
                          Text.Body.contains(" frame-setup ")))
      Past.FirstWithPrologue = Dump.Text;
    Dump.LastInSSA = Past.LastInSSA;
    Dump.FirstWithPrologue = Past.FirstWithPrologue;
    LastName = Text.Name;
  }

  void add(Complaint Said) {
    // The verifier ends the compile.
    Histories.clear();
    bool FollowsDump =
        !Begin && !Result.Functions.empty() && Said.Function == LastName;
    (FollowsDump ? Result.Functions.back().Complaints : Result.StrayComplaints)
        .push_back(std::move(Said));
  }

  struct History {
    StringRef LastInSSA, FirstWithPrologue;
  };

  Documents Result;
  const char *Begin = nullptr;
  size_t Margin = 0;
  StringRef Pass;
  StringRef RunningPass;
  StringRef ModulePass;
  bool AfterPrologue = false;
  StringRef LastName;
  llvm::StringMap<History> Histories;
};

} // namespace

bool isLog(StringRef Text) {
  bool SawText = false, SawDump = false;
  for (StringRef Rest = withoutBOM(Text); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    if (Line.starts_with(DumpStart))
      return true;
    // With a margin, it may be a CHECK line among the comments of a .mir file.
    if ((Line.starts_with("name:") || Line.starts_with("--- |")) && !SawText)
      return false;
    SawDump |= findDumpStart(Line) != StringRef::npos;
    SawText |= !Line.trim().empty() && Line[0] != '#' && Line.rtrim() != "---";
  }
  return SawDump;
}

Documents scanLog(StringRef Text) { return LogScanner().scan(Text); }

FunctionText scanLogFunction(StringRef Dump) {
  FunctionText Result;
  Result.IsLog = true;
  StringRef Rest = Dump;
  StringRef Title = takeLine(Rest);
  Result.Margin = findDumpStart(Title);
  Title = Title.substr(*Result.Margin + DumpStart.size());
  size_t Colon = Title.rfind(':');
  Result.Name = Title.substr(0, Colon);
  Result.Properties = Title.substr(Result.Name.size() + 1);
  const char *AfterTitle = Rest.begin();
  for (Result.Body = Rest; !Rest.empty(); Result.Body = Rest) {
    StringRef Line = takeLine(Rest).substr(*Result.Margin);
    if (isLabel(Line))
      break;
    if (Line.consume_front("Function Live Ins:"))
      Result.Arguments = Line;
  }
  Result.Preamble = between(AfterTitle, Result.Body.begin());
  return Result;
}

} // namespace mirfix
