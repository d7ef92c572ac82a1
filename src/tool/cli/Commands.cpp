#include "cli/Invocation.h"
#include "cli/Outputs.h"
#include "reduce/Reduce.h"
#include "reduce/ShrinkIR.h"
#include "repair/Batch.h"
#include "report/Baseline.h"
#include "report/Repeats.h"
#include "report/Reports.h"
#include "source/Lines.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Paths.h"
#include "system/Programs.h"
#include "system/Scratch.h"
#include "system/Signals.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

#include <unistd.h>

namespace mirfix {
namespace {

using Writer = llvm::function_ref<void(raw_ostream &)>;

bool isTerminal(int Descriptor) {
  const char *Kind = std::getenv("TERM");
  return isatty(Descriptor) && StringRef(Kind ? Kind : "") != "dumb";
}

/// A failure to write to standard error has nowhere to be reported.
Error print(const Invocation &Asked, int Descriptor, Writer Write) {
  const char *NoColor = std::getenv("NO_COLOR");
  std::error_code Code = writeStream(Descriptor, [&](raw_ostream &Out) {
    Out.enable_colors(Asked.Color == "always" ||
                      (Asked.Color == "auto" && isTerminal(Descriptor) &&
                       !(NoColor && *NoColor)));
    Write(Out);
  });
  if (Code && Descriptor == STDOUT_FILENO)
    return failure("cannot write standard output: {}", Code.message());
  return Error::success();
}

void printProblems(const Invocation &Asked, ArrayRef<FileReport> Files) {

  cantFail(print(Asked, STDERR_FILENO,
                 [&](raw_ostream &Out) { writeProblems(Out, Files); }));
}

Error printReport(const Invocation &Asked, Report &Findings) {
  bool ToStdout = Asked.Command != Invocation::Repair;
  // These formats hold the problems themselves, and must not be mixed with
  // text.
  if (Asked.Format == "text" || (ToStdout && Asked.Format != "github"))
    printProblems(Asked, Findings.Files);
  for (FileReport &File : Findings.Files)
    File.Problems = distinctProblems(File);
  return print(Asked, ToStdout ? STDOUT_FILENO : STDERR_FILENO,
               [&](raw_ostream &Out) {
                 if (Asked.Format == "json")
                   writeJson(Out, Findings);
                 else if (Asked.Format == "sarif")
                   writeSarif(Out, Findings, MIRFIX_VERSION);
                 else if (Asked.Format == "github")
                   writeGitHub(Out, Findings);
                 else
                   writeText(Out, Findings);
               });
}

/// What is left out fails the run under --strict, and a skip also if nothing
/// else was checked.
void judgeOmissions(const Invocation &Asked, Report &Findings) {
  bool CheckedNothing = Totals(Findings).Functions == 0;
  bool Strict = Asked.Files.Rules.Strict;
  for (FileReport &File : Findings.Files) {
    if (!File.Problems.empty())
      continue;
    if (!File.Skipped.empty() && (CheckedNothing || Strict))
      File.Problems.push_back({File.Skipped[0].Where,
                               CheckedNothing
                                   ? "no function was checked: all are skipped"
                                   : "--strict allows no skipped function"});
    else if (!File.Unchecked.empty() && Strict)
      File.Problems.push_back(
          {File.Unchecked[0].Where, "--strict allows nothing to go unchecked"});
  }
}

ExitCode statusOf(const Invocation &Asked, const Report &Findings) {
  Totals Sum(Findings);
  // A source file may hold only data, but a dump is made for its functions.
  if (Sum.Problems || (!Sum.Functions && Asked.Command != Invocation::Blame))
    return CouldNotCheck;
  return Sum.Errors > Sum.Repaired ? ErrorsRemain : Clean;
}

Expected<Source> readNamed(StringRef Path) {
  Expected<Source> Text = Source::read(Path);
  if (!Text)
    return failure("{}: {}", Path, toString(Text.takeError()));
  return Text;
}

Expected<std::vector<BaselineEntry>> loadBaseline(StringRef Path) {
  if (Path.empty())
    return std::vector<BaselineEntry>();
  Expected<Source> Text = readNamed(Path);
  if (!Text)
    return Text.takeError();
  auto Entries = readBaseline(Text->text());
  if (!Entries)
    return failure("{}: {}", Path, toString(Entries.takeError()));
  return Entries;
}

/// For the commands that only report.
Expected<ExitCode>
report(const Invocation &Asked,
       llvm::function_ref<Expected<std::vector<FileReport>>()> Find) {
  auto Known = loadBaseline(Asked.Baseline);
  if (!Known)
    return Known.takeError();
  Report Findings;
  if (Error Failure = Find().moveInto(Findings.Files))
    return Failure;
  Findings.ListsPasses = Asked.ListsPasses;
  judgeOmissions(Asked, Findings);
  if (!Asked.Baseline.empty())
    applyBaseline(Findings, *Known, Asked.Baseline);
  // A rule that did not run says nothing about its entries.
  llvm::erase_if(Findings.Stale, [&](const BaselineEntry &Entry) {
    const Rule *Own = findRule(Entry.Key.Rule);
    return Own && !isEnabled(*Own, Asked.Files.Rules);
  });
  if (Error Failure = printReport(Asked, Findings))
    return Failure;
  if (Asked.NewBaseline.empty())
    return statusOf(Asked, Findings);
  if (statusOf(Asked, Findings) == CouldNotCheck)
    return failure(
        "{} was not written, because not everything could be checked",
        Asked.NewBaseline);
  if (Error Failure = writeOutput(Asked.NewBaseline,
                                  writeBaseline(Findings, Asked.NewBaseline)))
    return Failure;
  return Clean;
}

unsigned jobsOf(const Invocation &Asked) {
  return Asked.Limits.Jobs
             ? Asked.Limits.Jobs
             : llvm::hardware_concurrency().compute_thread_count();
}

std::vector<FileResult> processAll(const Invocation &Asked) {
  return processPaths(Asked.Paths, Asked.Files,
                      {jobsOf(Asked), Asked.Limits.Seconds},
                      isTerminal(STDERR_FILENO));
}

std::vector<FileReport> takeReports(std::vector<FileResult> &Results) {
  std::vector<FileReport> Reports;
  Reports.reserve(Results.size());
  for (FileResult &Each : Results)
    Reports.push_back(std::move(Each.Report));
  return Reports;
}

Error addListedPaths(Invocation &Asked) {
  if (Asked.FileList.empty())
    return Error::success();
  Expected<Source> List = readNamed(Asked.FileList);
  if (!List)
    return List.takeError();
  for (StringRef Rest = withoutBOM(List->text()); !Rest.empty();)
    if (StringRef Line = takeLine(Rest); !Line.trim().empty())
      Asked.Paths.push_back(Line.str());
  if (Asked.Paths.empty())
    return failure("{} names no file", Asked.FileList);
  return Error::success();
}

Expected<ExitCode> runCheck(const Invocation &Asked) {
  return report(Asked, [&] {
    std::vector<FileResult> Results = processAll(Asked);
    return takeReports(Results);
  });
}

/// Beside the program, above it as for build/asserts, or where it is installed.
Expected<std::string> findPlugin() {
  std::string Program = ownProgram();
  StringRef Folder = llvm::sys::path::parent_path(Program);
  for (StringRef Place : {".", MIRFIX_PLUGIN_FOLDER, ".."})
    if (std::string Path =
            resolvedPath(Place.str() + "/mirfix-plugin.so", Folder);
        llvm::sys::fs::exists(Path))
      return Path;
  return failure("compile commands need mirfix-plugin.so, which is neither in "
                 "{} nor in {}; build and install it with mirfix",
                 Folder, resolvedPath(MIRFIX_PLUGIN_FOLDER, Folder));
}

/// What is needed while compiles run, and is tidied up even after a signal.
class Compiles {
public:
  Error prepare(const Invocation &Asked) {
    Options = {Asked.Files.Target,  Asked.Files.Rules,
               Asked.OptLevel[0],   Asked.LLVMOptions,
               Asked.DumpFolder,    isTerminal(STDERR_FILENO),
               Asked.Limits.Seconds};
    if (!Asked.Blamed.runsCompiler())
      return Error::success();
    Signals.emplace();
    if (Error Failure = Scratch::create().moveInto(Folder))
      return Failure;
    Options.ScratchFolder = Folder->path();
    return findPlugin().moveInto(Plugin);
  }

  BlameOptions Options;
  std::string Plugin;

private:
  std::optional<HeldSignals> Signals;
  std::optional<Scratch> Folder;
};

Expected<ExitCode> runBlame(const Invocation &Asked) {
  return report(Asked, [&]() -> Expected<std::vector<FileReport>> {
    Compiles Own;
    if (Error Failure = Own.prepare(Asked))
      return Failure;
    return blameProject(Asked.Blamed, Own.Plugin, Own.Options, jobsOf(Asked));
  });
}

Expected<Start> findStart(const Invocation &Asked) {
  Compiles Own;
  if (Error Failure = Own.prepare(Asked))
    return Failure;
  // Until the finding is known there is no best so far.
  if (Asked.Limits.Seconds)
    Own.Options.Seconds = std::max(Asked.Limits.Seconds, 60U);
  return mirfix::findStart(
      {Asked.Blamed, Asked.Function, Asked.Rule, Own.Options, Own.Plugin});
}

Expected<ExitCode> runReduce(const Invocation &Asked) {
  if (!Asked.Probe.empty())
    return probe(Asked.Probe, Asked.Blamed.Paths[0]) ? Clean : ErrorsRemain;
  Start From;
  if (Error Failure = findStart(Asked).moveInto(From))
    return Failure;
  if (!From.Problems.empty()) {
    FileReport Refusal;
    Refusal.Problems = From.Problems;
    printProblems(Asked, Refusal);
    return CouldNotCheck;
  }
  Expected<Reduction> Result = reduce(
      From, {jobsOf(Asked), Asked.Limits.Seconds}, isTerminal(STDERR_FILENO));
  if (!Result)
    return Result.takeError();
  if (Error Failure = writeOutput(Asked.Output, Result->Test))
    return Failure;
  for (const std::string &Note : Result->Notes)
    llvm::errs() << "mirfix: note: " << printable(Note) << '\n';
  if (Asked.Output != "-")
    llvm::errs() << formatted(
        "wrote {}, {} that show {} in '{}'\n", printable(Asked.Output),
        counted(StringRef(Result->Test).count('\n'), "line"),
        From.Goal.Key.Rule, printable(From.Goal.Function));
  return Clean;
}

void writeRepair(const Invocation &Asked, const FileResult &Result,
                 FileReport &File) {
  Location Whole{File.Path, 0, 0, 0, {}};
  bool Written = File.Checked && (File.Problems.empty() || Asked.KeepGoing);
  if (!Written && File.Checked)
    File.Notes.push_back({Whole,
                          "nothing was written; --keep-going writes what could "
                          "be repaired"});
  if (Written && (Result.Changed || !Asked.InPlace))
    if (Error Failure = writeOutput(Asked.InPlace ? File.Path : Asked.Output,
                                    Asked.Diff ? Result.Diff : Result.Output)) {
      File.Problems.push_back({Whole, toString(std::move(Failure))});
      Written = false;
    }
  if (!Written)
    llvm::for_each(File.Findings, std::mem_fn(&Diagnostic::undoRepair));
}

Expected<ExitCode> runRepair(Invocation &Asked) {
  Asked.Files.Makes = Asked.Diff      ? FileOptions::Diff
                      : Asked.InPlace ? FileOptions::ChangedText
                                      : FileOptions::RepairedText;
  Asked.Files.VerifiesOutput = true;
  std::vector<FileResult> Results = processAll(Asked);
  Report Findings;
  Findings.Files = takeReports(Results);
  judgeOmissions(Asked, Findings);
  for (auto [Result, File] : llvm::zip(Results, Findings.Files))
    writeRepair(Asked, Result, File);
  if (Error Failure = printReport(Asked, Findings))
    return Failure;
  return statusOf(Asked, Findings);
}

Expected<ExitCode> runLive(const Invocation &Asked) {
  auto [Sets, Crash] = runWorker(
      [&] { return findLiveSets(Asked.Input, Asked.Files.Target, Asked.Sets); },
      Asked.Limits.Seconds);
  if (!Crash.empty())
    Sets.File = failedReport(Asked.Input, "mirfix " + Crash);
  printProblems(Asked, Sets.File);
  auto Write = Asked.Format == "json"  ? writeLiveJson
               : Asked.Format == "dot" ? writeLiveDot
                                       : writeLiveText;
  if (Error Failure = print(Asked, STDOUT_FILENO,
                            [&](raw_ostream &Out) { Write(Out, Sets); }))
    return Failure;
  return Sets.File.Problems.empty() ? Clean : CouldNotCheck;
}

Expected<ExitCode> runRules(const Invocation &Asked) {
  std::string Text;
  if (Asked.Input.empty()) {
    for (const Rule *Each : allRules())
      Text += formatted("{:20} {:9} {:8} {}\n", Each->Name, nameOf(Each->Level),
                        nameOf(Each->Repair), Each->Summary);
    Text +=
        "\nThe columns are rule, level, repair and cause. 'mirfix rules NAME' "
        "explains one.\n";
  } else if (const Rule *Found = findRule(Asked.Input)) {
    Text = formatted("{} ({}; repair: {})\n{}\n\n{}", Found->Name,
                     nameOf(Found->Level), nameOf(Found->Repair),
                     Found->Summary, explain(*Found));
  } else {
    return failure("there is no rule '{}'; 'mirfix rules' lists them",
                   Asked.Input);
  }
  if (Error Failure = writeOutput("-", Text))
    return Failure;
  return Clean;
}

Expected<ExitCode> dispatch(Invocation &Asked) {
  if (Error Failure = addListedPaths(Asked))
    return Failure;
  if (Error Refusal = checkOutputs(Asked))
    return Refusal;
  // The user's compiler may have options that this LLVM lacks, and `reduce`
  // tries to do without each.
  if (!Asked.Blamed.runsCompiler() && Asked.Command != Invocation::Reduce)
    if (Error Failure = setLLVMOptions(Asked.LLVMOptions, Asked.Files.Target))
      return Failure;
  switch (Asked.Command) {
  case Invocation::Repair:
    return runRepair(Asked);
  case Invocation::Check:
    return runCheck(Asked);
  case Invocation::Live:
    return runLive(Asked);
  case Invocation::Blame:
    return runBlame(Asked);
  case Invocation::Reduce:
    return runReduce(Asked);
  case Invocation::Rules:
    return runRules(Asked);
  }
  llvm_unreachable("unknown command");
}

} // namespace

ExitCode run(Invocation Asked) {
  Expected<ExitCode> Status = dispatch(Asked);
  if (Status)
    return *Status;
  llvm::errs() << "mirfix: error: " << printable(toString(Status.takeError()))
               << '\n';
  return CouldNotCheck;
}

} // namespace mirfix
