// The dumps that -print-after-all, its kin and -verify-machineinstrs print,
// amid other text.

#include "log/Log.h"
#include "llc/Shell.h"
#include "syntax/FunctionText.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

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
        Ends.goOn();
        close(Whole.begin(), /*Closed=*/false);
        Begin = Whole.begin();
      } else if (std::optional<Complaint> Said = scanComplaint(Line, Rest)) {
        HasComplaint = true;
        bool FollowsDump =
            !Begin && !Result.Functions.empty() && Said->Function == LastName;
        (FollowsDump ? Result.Functions.back().Complaints
                     : Result.StrayComplaints)
            .push_back(std::move(*Said));
      } else if (StringRef Command = Line.split("Program arguments: ").second;
                 !Command.empty()) {
        Result.RunLines.push_back({Command, escapeOperators(Command)});
      } else if (!Begin) {
        readOtherText(Line.rtrim());
        Ends.scan(Line);
      }
    }
    close(Text.end(), /*Closed=*/false);
    placeDumps(Entries, Result.Functions);
    for (FunctionDocument &Dump : Result.Functions)
      recall(Dump);
    // Before instruction selection a function is empty, which is no news.
    llvm::erase_if(Result.Functions, [&](const FunctionDocument &Dump) {
      FunctionText Parts = scanLogFunction(Dump.Text);
      return Parts.Body.empty() && !Parts.Problem && Dump.Closed &&
             Dump.Complaints.empty() && WithBlocks.contains(Parts.Name);
    });
    Result.Crashes = std::move(Ends.Crashes);
    // The verifier's complaints say more than its fatal error.
    if (HasComplaint)
      llvm::erase_if(Result.Crashes, [](const Crash &Each) {
        return StringRef(Each.Reason).contains("machine code errors");
      });
    if (Result.Functions.empty())
      Result.Problem = {Text.take_front(0), "the log has no machine function"};
    return std::move(Result);
  }

private:
  void readOtherText(StringRef Line) {
    if (std::optional<Banner> Head = scanBanner(Line)) {
      Entries.push_back({*Head, std::nullopt});
      AwaitsDump = !Head->hasNoDump();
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

  /// Links a dump to the earlier ones of its function.
  void recall(FunctionDocument &Dump) {
    FunctionText Text = scanLogFunction(Dump.Text);
    if (!Text.Body.empty())
      WithBlocks.insert(Text.Name);
    EarlierDumps &Past = Histories[Text.Name];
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

  struct EarlierDumps {
    StringRef LastInSSA, FirstWithPrologue;
  };

  Documents Result;
  CrashScanner Ends;
  bool HasComplaint = false;
  std::vector<LogEntry> Entries;
  bool AwaitsDump = false; ///< The last entry is the next dump's banner.
  const char *Begin = nullptr;
  StringRef LastName;
  llvm::StringMap<EarlierDumps> Histories;
  llvm::StringSet<> WithBlocks;
};

} // namespace

Documents scanLog(StringRef Text) {
  return LogScanner().scan(withoutBOM(Text));
}

} // namespace mirfix
