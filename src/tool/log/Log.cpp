// The dumps that -print-after-all, its kin and -verify-machineinstrs print,
// amid other text.

#include "llc/Shell.h"
#include "log/LogLines.h"
#include "log/PassOrder.h"
#include "source/Documents.h"
#include "source/Lines.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

/// A block's lists count too, so that a damaged label hides no block.
bool startsBody(StringRef Line) {
  Line = skipBlanks(Line.drop_while(llvm::isDigit));
  Line.consume_front("B");
  Line = skipBlanks(Line);
  return Line.starts_with("bb.") || Line.starts_with("liveins:") ||
         Line.starts_with("successors:");
}

class LogScanner {
public:
  Documents scan(StringRef Text) {
    Result.IsLog = true;
    for (StringRef Rest = Text; !Rest.empty();) {
      StringRef Whole = takeLine(Rest), Line = skipBlanks(Whole);
      if (Line.starts_with(DumpEnd)) {
        if (!Begin)
          Result.StrayEnds.push_back(Line);
        close(Whole.begin(), /*Closed=*/true);
      } else if (Line.starts_with(DumpStart)) {
        close(Whole.begin(), /*Closed=*/false);
        Begin = Whole.begin();
      } else if (std::optional<Complaint> Said = scanComplaint(Line, Rest)) {
        add(std::move(*Said));
      } else if (StringRef Command = Line.split("Program arguments: ").second;
                 !Command.empty()) {
        Result.RunLines.push_back({Command, escapeOperators(Command)});
      } else if (!Begin) {
        readOtherText(Line.rtrim());
      }
    }
    close(Text.end(), /*Closed=*/false);
    placeDumps(Entries, Result.Functions);
    for (FunctionDocument &Dump : Result.Functions)
      recall(Dump);
    dropEmptyDumps();
    if (Result.Functions.empty())
      Result.Problem = {Text.take_front(0), "the log has no machine function"};
    return std::move(Result);
  }

private:
  void readOtherText(StringRef Line) {
    if (std::optional<Banner> Head = scanBanner(Line)) {
      Entries.push_back({*Head, std::nullopt});
      AwaitsDump =
          Head->Is != Banner::Unchanged && Head->Is != Banner::Filtered;
    } else if (Line.starts_with("target triple") && !Result.IR.data()) {
      Result.IR = Line;
    }
  }

  void close(const char *End, bool Closed) {
    if (!Begin)
      return;
    if (!std::exchange(AwaitsDump, false))
      Entries.emplace_back();
    Entries.back().Dump = Result.Functions.size();
    Result.Functions.push_back({between(Begin, End), Closed, {}, {}});
    LastName = scanLogFunction(Result.Functions.back().Text).Name;
    Begin = nullptr;
  }

  void add(Complaint Said) {
    bool FollowsDump =
        !Begin && !Result.Functions.empty() && Said.Function == LastName;
    (FollowsDump ? Result.Functions.back().Complaints : Result.StrayComplaints)
        .push_back(std::move(Said));
  }

  /// Links a dump to the earlier ones of its function.
  void recall(FunctionDocument &Dump) {
    FunctionText Text = scanLogFunction(Dump.Text);
    if (!Text.Body.empty())
      WithBlocks.insert(Text.Name);
    History &Past = Histories[Text.Name];
    bool IsAllocated = Text.Properties.contains("NoVRegs");
    if (!IsAllocated && Text.Properties.contains("IsSSA"))
      Past = {Dump.Text, {}};
    // Without its start, one compile cannot be told from the next.
    if (Past.LastInSSA.empty() || !IsAllocated)
      Past.FirstWithPrologue = {};
    bool AfterPrologue = Dump.Pass == "prologepilog" ||
                         Dump.Pass == "PrologEpilogInserterPass" ||
                         Dump.Pass.starts_with("Prologue/Epilogue Insertion");
    if (AfterPrologue || (IsAllocated && Past.FirstWithPrologue.empty() &&
                          Text.Body.contains(" frame-setup ")))
      Past.FirstWithPrologue = Dump.Text;
    Dump.LastInSSA = Past.LastInSSA;
    Dump.FirstWithPrologue = Past.FirstWithPrologue;
    // The verifier ends the compile.
    if (!Dump.Complaints.empty())
      Histories.clear();
  }

  /// Before instruction selection a function is empty, which is no news.
  void dropEmptyDumps() {
    llvm::erase_if(Result.Functions, [&](const FunctionDocument &Dump) {
      FunctionText Text = scanLogFunction(Dump.Text);
      return Text.Body.empty() && !Text.Problem && Dump.Closed &&
             Dump.Complaints.empty() && WithBlocks.contains(Text.Name);
    });
  }

  struct History {
    StringRef LastInSSA, FirstWithPrologue;
  };

  Documents Result;
  std::vector<LogEntry> Entries;
  bool AwaitsDump = false; ///< The last entry is the next dump's banner.
  const char *Begin = nullptr;
  StringRef LastName;
  llvm::StringMap<History> Histories;
  llvm::StringSet<> WithBlocks;
};

} // namespace

bool isLog(StringRef Text) {
  bool SawText = false, SawDump = false;
  std::string Storage;
  for (StringRef Rest = withoutBOM(Text);
       !Rest.empty() && !(SawText && SawDump);) {
    StringRef Line = withoutColours(takeLine(Rest), Storage);
    if (Line.starts_with(DumpStart))
      return true;
    // With a margin, it may be a CHECK line among the comments of a .mir file.
    if ((Line.starts_with("name:") || Line.starts_with("--- |")) && !SawText)
      return false;
    SawDump |= Line.contains('#') && Line.contains(DumpStart);
    SawText |= !Line.trim().empty() && Line[0] != '#' && Line.rtrim() != "---";
  }
  return SawDump;
}

Documents scanLog(StringRef Text) { return LogScanner().scan(Text); }

FunctionText scanLogFunction(StringRef Dump) {
  FunctionText Result;
  Result.IsLog = true;
  StringRef Rest = Dump;
  StringRef Title = skipBlanks(takeLine(Rest)).substr(DumpStart.size());
  Result.Name = Title.substr(0, Title.rfind(':'));
  Result.Properties = Title.substr(Result.Name.size() + 1);
  const char *AfterTitle = Rest.begin();
  for (Result.Body = Rest; !Rest.empty(); Result.Body = Rest) {
    StringRef Line = skipBlanks(takeLine(Rest));
    if (startsBody(Line))
      break;
    if (Line.consume_front("Function Live Ins:"))
      Result.Arguments = Line;
  }
  Result.Preamble = between(AfterTitle, Result.Body.begin());
  if (Result.Body.empty() && Result.Preamble.contains("bb."))
    Result.Problem = {
        Result.Name,
        formatted("no block of '{}' can be read; its lines must have the same "
                  "kind of margin as this one",
                  Result.Name)};
  return Result;
}

} // namespace mirfix
