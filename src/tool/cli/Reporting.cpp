// How a command ends: what it prints, and its exit status.

#include "cli/Invocation.h"
#include "report/Baseline.h"
#include "report/Reports.h"
#include "support/Format.h"
#include "system/Output.h"

#include <unistd.h>

namespace mirfix {

void orExit(Error Failure, StringRef Path) {
  if (!Failure)
    return;
  llvm::errs() << "mirfix: error: " << printable(Path)
               << (Path.empty() ? "" : ": ")
               << printable(toString(std::move(Failure))) << '\n';
  std::_Exit(CouldNotCheck);
}

bool isTerminal(int Descriptor) {
  return isatty(Descriptor) && StringRef(std::getenv("TERM")) != "dumb";
}

void print(const Invocation &Asked, int Descriptor,
           llvm::function_ref<void(raw_ostream &)> Write) {

  std::error_code Code = writeStream(Descriptor, [&](raw_ostream &Out) {
    Out.enable_colors(Asked.Color == "always" ||
                      (Asked.Color == "auto" && isTerminal(Descriptor) &&
                       StringRef(std::getenv("NO_COLOR")).empty()));
    Write(Out);
  });
  // A failure to write to standard error has nowhere to be reported.
  if (Code && Descriptor == STDOUT_FILENO)
    orExit(failure("cannot write standard output: {}", Code.message()));
}

void printProblems(const Invocation &Asked, ArrayRef<FileReport> Files) {
  print(Asked, STDERR_FILENO,
        [&](raw_ostream &Out) { writeProblems(Out, Files); });
}

ExitCode printReport(const Invocation &Asked, Report &Findings) {
  bool ToStdout = Asked.Command != Invocation::Repair;
  // These formats hold the problems themselves, and must not be mixed with
  // text.
  if (Asked.Format == "text" || (ToStdout && Asked.Format != "github"))
    printProblems(Asked, Findings.Files);
  for (FileReport &File : Findings.Files)
    File.Problems = distinctProblems(File);
  print(Asked, ToStdout ? STDOUT_FILENO : STDERR_FILENO, [&](raw_ostream &Out) {
    if (Asked.Format == "json")
      writeJson(Out, Findings);
    else if (Asked.Format == "sarif")
      writeSarif(Out, Findings, MIRFIX_VERSION);
    else if (Asked.Format == "github")
      writeGitHub(Out, Findings);
    else
      writeText(Out, Findings);
  });
  Totals Sum(Findings);
  // A source file may hold only data, but a dump is made for its functions.
  if (Sum.Problems || (!Sum.Functions && Asked.Command != Invocation::Blame))
    return CouldNotCheck;
  return Sum.Errors > Sum.Repaired ? ErrorsRemain : Clean;
}

void failOnOmissions(const Invocation &Asked, Report &Findings) {
  bool CheckedNothing = Totals(Findings).Functions == 0;
  bool Strict = Asked.Files.Rules.Strict;
  for (FileReport &File : Findings.Files) {
    if (!File.Problems.empty())
      continue;
    auto LeftOut = llvm::find_if(
        File.Runs, [](const RunOutcome &Run) { return !Run.Reason.empty(); });
    if (LeftOut != File.Runs.end() && (CheckedNothing || Strict))
      File.Problems.push_back(
          {LeftOut->Where,
           !CheckedNothing ? "--strict allows no run to go unchecked"
                           : (LeftOut->Where.Line ? "in the RUN line: " : "") +
                                 LeftOut->sentence()});
    else if (!File.Skipped.empty() && (CheckedNothing || Strict))
      File.Problems.push_back({File.Skipped[0].Where,
                               CheckedNothing
                                   ? "no function was checked: all are skipped"
                                   : "--strict allows no skipped function"});
    else if (!File.Unchecked.empty() && Strict)
      File.Problems.push_back(
          {File.Unchecked[0].Where, "--strict allows nothing to go unchecked"});
  }
}

ExitCode report(const Invocation &Asked,
                llvm::function_ref<Expected<std::vector<FileReport>>()> Find) {
  std::vector<BaselineEntry> Known;
  if (StringRef Path = Asked.Baseline; !Path.empty())
    Known = orExit(readBaseline(orExit(Source::read(Path), Path).text()), Path);
  Report Findings;
  Findings.Files = orExit(Find());
  Findings.ListsPasses = Asked.ListsPasses;
  failOnOmissions(Asked, Findings);
  if (!Asked.Baseline.empty())
    applyBaseline(Findings, Known, Asked.Baseline);
  // A rule that did not run says nothing about its entries.
  llvm::erase_if(Findings.Stale, [&](const BaselineEntry &Entry) {
    const Rule *Named = findRule(Entry.Key.Rule);
    return Named && !isEnabled(*Named, Asked.Files.Rules);
  });
  ExitCode Status = printReport(Asked, Findings);
  StringRef Path = Asked.NewBaseline;
  if (Path.empty())
    return Status;
  if (Status == CouldNotCheck)
    orExit(failure(
        "{} was not written, because not everything could be checked", Path));
  orExit(writeOutput(Path, writeBaseline(Findings, Path)));
  return Clean;
}

} // namespace mirfix
