#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

using Colors = llvm::raw_ostream::Colors;

namespace mirfix {

static std::string shownPath(StringRef Path) {
  return Path == "-" ? "<stdin>" : printable(Path);
}

/// Blanks as wide as the text, with its tabs.
static std::string blanksFor(StringRef Text) {
  auto Blanks = [](StringRef Piece) {
    int Width = llvm::sys::unicode::columnWidthUTF8(Piece);
    return std::string(Width < 0 ? Piece.size() : Width, ' ');
  };
  return llvm::join(llvm::map_range(llvm::split(Text, '\t'), Blanks), "\t");
}

static void writeSnippet(raw_ostream &Out, const Location &Where) {
  StringRef Line = Where.SourceLine;
  if (Line.trim().empty() || Line.contains('\0'))
    return;
  size_t Column = Where.Column - 1 - Where.CutBefore;
  size_t Begin = Column < ShownBefore ? 0 : Column - ShownBefore / 2;
  StringRef Shown = Line.substr(Begin, ShownAfter);
  std::string Lead =
      (Begin ? "..." : "") + printable(Shown.take_front(Column - Begin));
  StringRef Marked = Shown.substr(Column - Begin, Where.Length);
  Out << formatted("{:5} | {}{}{}\n", Where.Line, Lead,
                   printable(Shown.substr(Column - Begin)),
                   Shown.end() == Line.end() ? "" : "...");
  Out << formatted("{:{}} | ", "", formatted("{:5}", Where.Line).size())
      << blanksFor(Lead);
  Out.changeColor(Colors::GREEN, /*Bold=*/true)
      << '^'
      << std::string(
             std::max<size_t>(blanksFor(printable(Marked)).size(), 1) - 1, '~');
  Out.resetColor() << '\n';
}

static void writeLine(raw_ostream &Out, StringRef Kind, const Remark &Said) {
  Out.changeColor(Colors::SAVEDCOLOR, /*Bold=*/true)
      << shownPath(Said.Where.Path) << lineAndColumn(Said.Where) << ": ";
  Out.changeColor(Kind == "error"     ? Colors::RED
                  : Kind == "warning" ? Colors::MAGENTA
                                      : Colors::CYAN,
                  /*Bold=*/true)
      << Kind << ": ";
  Out.resetColor();
  if (Kind != "note")
    Out.changeColor(Colors::SAVEDCOLOR, /*Bold=*/true);
  Out << printable(Said.Message);
  Out.resetColor() << '\n';
}

static void writeWithSnippet(raw_ostream &Out, StringRef Kind,
                             const Remark &Said) {
  writeLine(Out, Kind, Said);
  writeSnippet(Out, Said.Where);
}

static void writeFinding(raw_ostream &Out, const Diagnostic &Found) {
  writeWithSnippet(
      Out, nameOf(Found.Level),
      {placeOf(Found), formatted("{} [{}]", Found.Message, Found.Rule)});
  for (const Remark &Note : notesOf(Found))
    writeWithSnippet(Out, "note", Note);
  writeLine(Out, "note", {Found.Where, describeRepair(Found)});
  if (Found.Blame.Pass.empty())
    return;
  writeLine(Out, "note", {Found.Where, describeCulprit(Found.Blame)});
  Out << describeEvidence(Found.Blame);
}

/// For the first error, or else the first warning.
static void writeReduceCommand(raw_ostream &Out, const Report &Findings) {
  for (Severity Level : {Severity::Error, Severity::Warning})
    for (const FileReport &File : Findings.Files)
      for (const Diagnostic &Found : File.Findings)
        if (Found.Level == Level && !Found.Blame.Reduce.empty()) {
          Out << "to make a test of the first finding:\n  "
              << printable(Found.Blame.Reduce) << '\n';
          return;
        }
}

void writeProblems(raw_ostream &Out, ArrayRef<FileReport> Files) {
  for (const Remark &Problem : distinctProblems(Files))
    writeWithSnippet(Out, "error", Problem);
}

void writeText(raw_ostream &Out, const Report &Findings) {
  for (const FileReport &File : Findings.Files) {
    const std::string *Function = nullptr;
    for (const Diagnostic &Found : File.Findings) {
      if (Function ? *Function != Found.Function : !Found.Function.empty())
        Out << shownPath(File.Path) << ": in function '"
            << printable(Found.Function) << "':\n";
      Function = &Found.Function;
      writeFinding(Out, Found);
    }
    for (const Remark &Note : notesOf(File))
      writeLine(Out, Note.IsWarning ? "warning" : "note", Note);
  }
  for (const BaselineEntry &Entry : Findings.Stale)
    writeLine(Out, "note", staleNote(Entry));
  if (Findings.ListsPasses) {
    Out << formatted("{:>10} {:>8} {:>8}  pass\n", "same", "changed",
                     "unknown");
    for (const auto &[Pass, Reads] : Totals(Findings).ByPass)
      Out << formatted("{:10} {:8} {:8}  {}\n", Reads.Same, Reads.Changed,
                       Reads.Unknown, printable(Pass));
  }
  Out << summaryOf(Findings) << '\n';
  writeReduceCommand(Out, Findings);
}

} // namespace mirfix
