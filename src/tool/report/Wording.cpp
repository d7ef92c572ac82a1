// The words that all formats share.

#include "report/Json.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {

Totals::Totals(const Report &Findings) : Files(Findings.Files.size()) {
  for (const FileReport &File : Findings.Files) {
    Functions += File.Checked;
    Skipped += File.Skipped.size();
    Unchecked += File.Unchecked.size();
    Problems += File.Problems.size();
    for (const RunOutcome &Run : File.Runs) {
      ++(Run.Reason.empty() ? Runs : RunsLeftOut);
      if (!Run.Reason.empty())
        ++RunsByReason[Run.kind()];
    }
    for (const PassReads &Each : File.Reads) {
      Reads += Each.Reads;
      addReads(ByPass, Each);
    }
    for (const Diagnostic &Found : File.Findings) {
      ++(Found.Level == Severity::Error ? Errors : Warnings);
      ++ByRule[Found.Rule];
      Repaired += Found.Result == Outcome::Repaired;
      Refused += Found.Result == Outcome::Refused;
      Assumed +=
          Found.Result == Outcome::Repaired && Found.Trust == Grade::Assumed;
    }
  }
}

StringRef nameOf(Severity Level) {
  return Level == Severity::Error     ? "error"
         : Level == Severity::Warning ? "warning"
                                      : "pedantic";
}

StringRef nameOf(Grade Trust) {
  return Trust == Grade::Safe      ? "safe"
         : Trust == Grade::Assumed ? "assumed"
                                   : "none";
}

const Location &placeOf(const Diagnostic &Found) {
  return Found.Source.Line ? Found.Source : Found.Where;
}

std::vector<Remark> notesOf(const Diagnostic &Found) {
  std::vector<Remark> Notes = Found.Notes;
  if (Found.Source.Line)
    Notes.insert(Notes.begin(), {Found.Where, "in the machine code, here"});
  return Notes;
}

std::string lineAndColumn(const Location &Where) {
  return Where.Line ? formatted(":{}:{}", Where.Line, Where.Column) : "";
}

std::string describeCulprit(const Culprit &Blame) {
  if (Blame.HasDied)
    return formatted("the compile died in the pass '{}'", Blame.Pass);
  if (!Blame.Range)
    return formatted("introduced by the pass '{}'", Blame.Pass);
  if (Blame.Range.Clean.empty())
    return formatted("the function's first dump, {}, has this already: the "
                     "input had the fault, or an earlier pass may be the cause",
                     Blame.Range.Faulty);
  return formatted("this came between the dump {} and the dump {}; to name the "
                   "pass, the log must show each, as -print-after-all does",
                   Blame.Range.Clean, Blame.Range.Faulty);
}

std::string describeEvidence(const Culprit &Blame) {
  std::string Text;
  auto Section = [&](StringRef Title, ArrayRef<std::string> Lines) {
    if (!Lines.empty())
      Text += formatted("  {}:\n", Title);
    for (const std::string &Line : Lines)
      Text += formatted("    {}\n", printable(Line));
  };
  Section(Blame.Range ? "in the earlier dump" : "before the pass",
          Blame.Before);
  Section(Blame.Range ? "in this dump" : "after the pass", Blame.After);
  Section("to reproduce", Blame.Commands);
  return Text;
}

std::string describeRepair(const Diagnostic &Found) {
  if (Found.Trust == Grade::None)
    return "no repair: " + Found.RepairSummary;
  StringRef Fate =
      Found.Result == Outcome::Withheld  ? ", not made under --safe-only"
      : Found.Result == Outcome::Refused ? ", not made without --assume-stale"
      : Found.Result == Outcome::Undone  ? ", not made"
                                         : "";
  return formatted("{} ({}){}: {}",
                   Found.Result == Outcome::Repaired ? "repaired" : "repair",
                   nameOf(Found.Trust), Fate, Found.RepairSummary);
}

Remark staleNote(const BaselineEntry &Entry) {
  auto Part = [](StringRef Lead, StringRef Text, StringRef End) {
    return Text.empty() ? "" : (Lead + Text + End).str();
  };
  return {{Entry.Path},
          formatted("the baseline's {}{}{}{} no longer occurs", Entry.Key.Rule,
                    Part(" of ", Entry.Key.Register, ""),
                    Part(" in '", Entry.Function, "'"),
                    Part(" after '", Entry.Pass, "'"))};
}

static std::string inBrackets(const std::map<std::string, size_t> &Counts) {
  SmallVector<std::string> Items;
  for (const auto &[Name, Count] : Counts)
    Items.push_back(formatted("{} {}", Count, Name));
  return Items.empty() ? "" : formatted(" ({})", llvm::join(Items, ", "));
}

std::string summaryOf(const Report &Findings) {
  Totals Sum(Findings);
  std::string Text = formatted(
      "{}, {} checked, {} skipped: {}, {}", counted(Sum.Files, "file"),
      counted(Sum.Functions, "function"), Sum.Skipped,
      counted(Sum.Errors, "error"), counted(Sum.Warnings, "warning"));
  Text += inBrackets(Sum.ByRule);
  if (Sum.Runs || Sum.RunsLeftOut)
    Text += formatted("; {} checked, {} not{}", counted(Sum.Runs, "run"),
                      Sum.RunsLeftOut, inBrackets(Sum.RunsByReason));
  if (Sum.Repaired)
    Text += formatted("; {} repaired", Sum.Repaired);
  if (Sum.Assumed)
    Text += formatted(", {} of them on an assumption", Sum.Assumed);
  if (Sum.Refused)
    Text += formatted("; {} left for --assume-stale", Sum.Refused);
  if (Sum.Unchecked)
    Text += formatted("; {} incomplete", counted(Sum.Unchecked, "check"));
  if (Sum.Reads.total())
    Text += formatted("; reads: {} same, {} changed, {} unknown",
                      Sum.Reads.Same, Sum.Reads.Changed, Sum.Reads.Unknown);
  if (Findings.HasBaseline)
    Text += formatted("; {} known from the baseline, {} of its entries stale",
                      Findings.Known, Findings.Stale.size());
  if (size_t Incomplete =
          llvm::count_if(Findings.Files, [](const FileReport &File) {
            return !File.Problems.empty();
          }))
    Text += formatted("; {} with problems", counted(Incomplete, "file"));
  return Text;
}

std::string explain(const Rule &Explained) {
  auto Indented = [](StringRef Text) {
    return "    " + llvm::join(llvm::split(Text, '\n'), "\n    ");
  };
  const RuleExample &Example = Explained.Example;
  std::string Text = formatted("{}\n\nWrong, on {}:\n\n", Explained.Explanation,
                               Example.Triple);
  if (!Example.IR.empty())
    Text += Indented(Example.IR) + "\n\n";
  return Text + formatted("{}\n\nRight:\n\n{}\n", Indented(Example.Wrong),
                          Indented(Example.Right));
}

Expected<std::string> describeRules(StringRef Name) {
  if (const Rule *Found = findRule(Name))
    return formatted("{} ({}; repair: {})\n{}\n\n{}", Name,
                     nameOf(Found->Level), nameOf(Found->Repair),
                     Found->Summary, explain(*Found));
  if (!Name.empty())
    return failure("there is no rule '{}'; 'mirfix rules' lists them", Name);
  std::string Text;
  for (const Rule *Each : allRules())
    Text += formatted("{:20} {:9} {:8} {}\n", Each->Name, nameOf(Each->Level),
                      nameOf(Each->Repair), Each->Summary);
  return Text + "\nThe columns are rule, level, repair and cause. 'mirfix "
                "rules NAME' explains one.\n";
}

std::string printable(StringRef Text) {
  std::string Result;
  for (char C : validText(Text)) {
    if ((uint8_t(C) < ' ' && C != '\t') || C == 0x7F)
      Result += formatted("\\x{:02X}", int(C));
    else
      Result += C;
  }
  return Result;
}

/// One cause, such as an opcode of another release, is told once. Two of a kind
/// are as short to tell as one with a count.
constexpr size_t MinToFold = 3;

static std::string describeRepeats(ArrayRef<const Location *> Places) {
  llvm::StringSet<> Files;
  for (const Location *Each : Places)
    Files.insert(Each->Path);
  std::string Text = formatted(" ({} times", Places.size());
  if (Files.size() > 1)
    Text += formatted(" in {} files", Files.size());
  Text += "; next at";
  for (const Location *Each : Places.slice(1, MinToFold - 1))
    Text += formatted("{} {}:{}", Each == Places[1] ? "" : " and", Each->Path,
                      Each->Line);
  return Text + ")";
}

std::vector<Remark> distinctProblems(ArrayRef<FileReport> Files) {
  llvm::StringMap<std::vector<const Location *>> Places;
  for (const FileReport &File : Files)
    for (const Remark &Each : File.Problems)
      if (Each.Where.Line)
        Places[Each.Message].push_back(&Each.Where);

  std::vector<Remark> Result;
  for (const FileReport &File : Files)
    for (const Remark &Each : File.Problems) {
      const std::vector<const Location *> &Same = Places[Each.Message];
      if (!Each.Where.Line || Same.size() < MinToFold)
        Result.push_back(Each);
      else if (Same[0] == &Each.Where)
        Result.push_back({Each.Where, Each.Message + describeRepeats(Same)});
    }
  return Result;
}

std::vector<Remark> notesOf(const FileReport &File) {
  auto ReasonOf = [](const Skip &Each) {
    return Each.Unreadable ? "it cannot be read" : StringRef(Each.Reason);
  };
  llvm::StringMap<size_t> Counts;
  for (const Skip &Each : File.Skipped)
    ++Counts[ReasonOf(Each)];

  std::vector<Remark> Notes;
  for (const Skip &Each : File.Skipped) {
    size_t &Count = Counts[ReasonOf(Each)];
    if (!Count)
      continue;
    std::string More =
        Count < MinToFold
            ? ""
            : formatted(" and {} more like it", std::exchange(Count, 0) - 1);
    Notes.push_back({Each.Where, formatted("skipped '{}'{}: {}", Each.Function,
                                           More, ReasonOf(Each))});
  }
  for (const RunOutcome &Run : File.Runs)
    if (!Run.sentence().empty())
      Notes.push_back({Run.Where, "not checked: " + Run.sentence()});
  llvm::append_range(Notes, File.Unchecked);
  llvm::append_range(Notes, File.Notes);
  return Notes;
}

} // namespace mirfix
