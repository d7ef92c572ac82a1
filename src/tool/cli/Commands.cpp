// The steps of each command.

#include "cli/Invocation.h"
#include "reduce/Reduce.h"
#include "reduce/ShrinkIR.h"
#include "report/Reports.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Programs.h"
#include "system/Signals.h"
#include "tables/Tables.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

namespace mirfix {
namespace {

/// Moves the reports to \p Reports.
std::vector<FileResult> processAll(const Invocation &Asked,
                                   std::vector<FileReport> &Reports) {
  std::vector<FileResult> Results = processPaths(
      Asked.Paths, Asked.Files, Asked.Limits, isTerminal(STDERR_FILENO));
  for (FileResult &Each : Results)
    Reports.push_back(std::move(Each.Report));
  return Results;
}

void addListedPaths(Invocation &Asked) {
  Source List = orExit(Source::read(Asked.FileList), Asked.FileList);
  for (StringRef Rest = withoutBOM(List.text()); !Rest.empty();)
    if (StringRef Line = takeLine(Rest); !Line.trim().empty())
      Asked.Paths.push_back(Line.str());
  if (Asked.Paths.empty())
    orExit(failure("{} names no file", Asked.FileList));
}

ExitCode runCheck(const Invocation &Asked) {
  return report(Asked, [&] {
    std::vector<FileReport> Reports;
    processAll(Asked, Reports);
    return Reports;
  });
}

/// Beside the program, above it as for build/asserts, or where it is installed.
void findPlugin(BlameOptions &Options) {
  std::string Program = ownProgram();
  StringRef Folder = llvm::sys::path::parent_path(Program);
  for (StringRef Place : {"..", MIRFIX_PLUGIN_FOLDER, "."})
    if (std::string Path =
            resolvedPath(Place.str() + "/mirfix-plugin.so", Folder);
        llvm::sys::fs::exists(Path))
      Options.Plugin = Path;
  Options.NoPlugin =
      formatted("compile commands need mirfix-plugin.so, which is neither in "
                "{} nor in {}; build and install it with mirfix",
                Folder, resolvedPath(MIRFIX_PLUGIN_FOLDER, Folder));
}

/// Calls \p Work with the options. What the compiles need is tidied up even
/// after a signal.
template <typename T>
Expected<T> withCompiles(const Invocation &Asked,
                         llvm::function_ref<T(BlameOptions &)> Work) {
  BlameOptions Options{{Asked.Files.Target, Asked.OptLevel[0]},
                       Asked.LLVMOptions,
                       Asked.Files.Rules,
                       Asked.DumpFolder,
                       isTerminal(STDERR_FILENO),
                       Asked.Limits.Seconds};
  findPlugin(Options);
  HeldSignals UntilTidy;
  Scratch Folder;
  Error NoFolder = Folder.create();
  if (NoFolder && Asked.Blamed.runsCompiler())
    return NoFolder;
  // Most files need none, and the others will say so.
  consumeError(std::move(NoFolder));
  Options.ScratchFolder = Folder.path();
  if (Asked.Blamed.runsCompiler() && Options.Plugin.empty())
    return failure("{}", Options.NoPlugin);
  return Work(Options);
}

ExitCode runBlame(const Invocation &Asked) {
  auto Blame = [&](const BlameOptions &Options) {
    return blameProject(Asked.Blamed, Options, Asked.Limits.Jobs);
  };
  return report(Asked, [&] {
    return withCompiles<std::vector<FileReport>>(Asked, Blame);
  });
}

ExitCode runReduce(const Invocation &Asked) {
  if (!Asked.Probe.empty())
    return probe(Asked.Probe, Asked.Blamed.Paths[0]) ? Clean : ErrorsRemain;
  auto Find = [&](BlameOptions &Options) {
    // Until the finding is known there is no best so far.
    if (Options.Seconds)
      Options.Seconds = std::max(Options.Seconds, 60U);
    return findStart({Asked.Blamed, Asked.Function, Asked.Rule, Options});
  };
  Start From = orExit(withCompiles<Start>(Asked, Find));
  if (!From.Problems.empty()) {
    printProblems(Asked, FileReport{"", 0, From.Problems});
    return CouldNotCheck;
  }
  Reduction Result =
      orExit(reduce(From, Asked.Limits, isTerminal(STDERR_FILENO)));
  orExit(writeOutput(Asked.Output, Result.Test));
  for (const std::string &Note : Result.Notes)
    llvm::errs() << "mirfix: note: " << printable(Note) << '\n';
  if (Asked.Output != "-")
    llvm::errs() << formatted(
        "wrote {}, {} that show {} in '{}'\n", printable(Asked.Output),
        counted(StringRef(Result.Test).count('\n'), "line"), From.Goal.Key.Rule,
        printable(From.Goal.Function));
  return Clean;
}

void writeRepair(const Invocation &Asked, const FileResult &Result,
                 FileReport &File) {
  bool Written = File.Checked && (File.Problems.empty() || Asked.KeepGoing);
  if (!Written && File.Checked)
    File.addNote("nothing was written; --keep-going writes what could "
                 "be repaired");
  if (Written && (Result.Changed || !Asked.InPlace))
    if (Error Failure = writeOutput(Asked.InPlace ? File.Path : Asked.Output,
                                    Asked.Diff ? Result.Diff : Result.Output)) {
      File.addProblem(toString(std::move(Failure)));
      Written = false;
    }
  if (!Written)
    llvm::for_each(File.Findings, std::mem_fn(&Diagnostic::undoRepair));
}

ExitCode runRepair(Invocation &Asked) {
  Asked.Files.Makes = Asked.Diff      ? FileOptions::Diff
                      : Asked.InPlace ? FileOptions::ChangedText
                                      : FileOptions::RepairedText;
  Asked.Files.VerifiesOutput = true;
  Report Findings;
  std::vector<FileResult> Results = processAll(Asked, Findings.Files);
  failOnOmissions(Asked, Findings);
  for (auto [Result, File] : llvm::zip(Results, Findings.Files))
    writeRepair(Asked, Result, File);
  return printReport(Asked, Findings);
}

ExitCode runLive(const Invocation &Asked) {
  LiveReport Sets = findLiveSets(Asked.Input, Asked.Files.Target, Asked.Sets,
                                 Asked.Limits.Seconds);
  printProblems(Asked, Sets.File);
  print(Asked, STDOUT_FILENO,
        [&](raw_ostream &Out) { writeLiveSets(Out, Sets, Asked.Format); });
  return Sets.File.Problems.empty() ? Clean : CouldNotCheck;
}

ExitCode runMeanings(const Invocation &Asked) {
  const FileOptions &Given = Asked.Files;
  if (Asked.ListsEntries) {
    orExit(writeOutput(
        "-", orExit(listEntries(Given.Target, Given.Rules.Meanings))));
    return Clean;
  }
  OpcodeCensus Census = takeCensus(Asked.Paths, Given.Target,
                                   Given.Rules.Meanings, Asked.Limits.Seconds);
  printProblems(Asked, Census.Failures);
  orExit(writeOutput("-", Census.text()));
  return Census.Failures.Problems.empty() ? Clean : CouldNotCheck;
}

} // namespace

ExitCode run(Invocation Asked) {
  if (!Asked.Limits.Jobs)
    Asked.Limits.Jobs = llvm::hardware_concurrency().compute_thread_count();
  if (!Asked.FileList.empty())
    addListedPaths(Asked);
  orExit(checkOutputs(Asked));
  // The user's compiler may have options that this LLVM lacks, and `reduce`
  // tries to do without each.
  if (!Asked.Blamed.runsCompiler() && Asked.Command != Invocation::Reduce &&
      !(Asked.Command == Invocation::Blame &&
        llvm::any_of(Asked.LLVMOptions, loadsCode)))
    orExit(setLLVMOptions(Asked.LLVMOptions, Asked.Files.Target));
  for (const std::string &Path : Asked.Tables)
    Asked.Files.Rules.Meanings.push_back(
        orExit(readMeanings(Path, Asked.Files.Rules.Meanings)));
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
  case Invocation::Meanings:
    return runMeanings(Asked);
  case Invocation::Rules:
    orExit(writeOutput("-", orExit(describeRules(Asked.Input))));
    return Clean;
  }
  llvm_unreachable("unknown command");
}

} // namespace mirfix
