// Workflow commands, which GitHub Actions shows beside the lines.

#include "report/Reports.h"
#include "support/Format.h"

namespace mirfix {

static std::string escape(StringRef Text, StringRef Special) {
  std::string Result;
  for (char C : Text)
    Result +=
        Special.contains(C) ? formatted("%{:02X}", int(C)) : std::string(1, C);
  return printable(Result);
}

static void annotate(raw_ostream &Out, StringRef Level, const Remark &Said,
                     StringRef Title = "mirfix") {
  const auto &[Where, Message, IsWarning] = Said;
  constexpr llvm::StringLiteral InProperty = "%\r\n:,", InMessage = "%\r\n";
  Out << "::" << Level << " file=" << escape(Where.Path, InProperty);
  if (Where.Line)
    Out << ",line=" << Where.Line << ",col=" << Where.Column;
  Out << ",title=" << escape(Title, InProperty)
      << "::" << escape(Message, InMessage) << '\n';
}

void writeGitHub(raw_ostream &Out, const Report &Findings) {
  for (const FileReport &File : Findings.Files) {
    for (const Remark &Problem : File.Problems)
      annotate(Out, "error", Problem);
    for (const Diagnostic &Found : File.Findings) {
      std::string Text = formatted("in '{}': {} [{}]", Found.Function,
                                   Found.Message, Found.Rule);
      for (const Remark &Note : notesOf(Found))
        Text += formatted("\n{}:{}: {}", Note.Where.Path, Note.Where.Line,
                          Note.Message);
      if (!Found.Blame.Pass.empty())
        Text += "\n" + describeCulprit(Found.Blame);
      annotate(Out, nameOf(Found.Level),
               {placeOf(Found), Text + "\n" + describeRepair(Found)},
               Found.Rule);
    }
    for (const Remark &Note : notesOf(File))
      annotate(Out, Note.IsWarning ? "warning" : "notice", Note);
  }
  for (const BaselineEntry &Entry : Findings.Stale)
    annotate(Out, "notice", staleNote(Entry));
  Out << summaryOf(Findings) << '\n';
}

} // namespace mirfix
