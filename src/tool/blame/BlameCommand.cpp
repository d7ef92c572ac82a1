// Blame in the user's own clang, which loads the plugin.

#include "blame/PipelineCheck.h"
#include "repair/FileJob.h"
#include "system/Programs.h"

#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {

/// For a run that failed, or left no report.
static std::string adviceOn(const ProgramResult &Run, StringRef Compiler) {
  if (Run.WasStopped)
    return "the compile did not finish in time; raise --timeout";
  if (Run.Status < 0)
    return formatted("the compiler crashed ({}); if the command works by "
                     "itself, build mirfix against the LLVM of that compiler",
                     Run.Trouble);
  std::string Reason = reasonIn(Run);
  if (StringRef(Reason).contains("unable to load plugin") ||
      (!Run.Status && !StringRef(Reason).contains("error")))
    return formatted("'{}' cannot load the plugin ({}); build mirfix against "
                     "the LLVM of that compiler",
                     Compiler, Reason);
  if (StringRef(Reason).contains("LLVM option parsing"))
    return formatted("{}; correct --llvm-option or -mllvm",
                     StringRef(Reason).split(".  Try:").first);
  return formatted("the command fails ({}); make it compile by itself first",
                   Reason);
}

/// The compiler names files from its own folder, which is the present one.
static void showFrom(StringRef Home, FileReport &Report) {
  for (Diagnostic &Found : Report.Findings) {
    if (Found.Source.Line)
      Found.Source.Path = shortPath(resolvedPath(Found.Source.Path, "."), Home);
    Found.Where.Path = shortPath(Found.Where.Path, Home);
    for (Remark &Note : Found.Notes)
      Note.Where.Path = shortPath(Note.Where.Path, Home);
  }
}

static Expected<std::vector<ClangJob>>
jobsOf(const CompileCommand &Command, unsigned Seconds, StringRef Scratch) {
  ArrayRef<std::string> Given = withoutLaunchers(Command.Words);
  StringRef Compiler = Given[0];
  ErrorOr<std::string> Program =
      Compiler.empty() ? std::string() : sys::findProgramByName(Compiler);
  if (!Program || !sys::fs::can_execute(*Program))
    return failure("cannot find the compiler '{}'; install it, or put it on "
                   "the PATH",
                   Compiler);
  std::vector<std::string> Words;
  if (Error Failure = expandResponseFiles(Given.drop_front()).moveInto(Words))
    return Failure;
  Words.insert(Words.begin(), Given[0]);
  StringRef Banner = "clang version ";
  bool IsFrontEnd = Words.size() > 1 && Words[1] == "-cc1";
  ProgramResult Dry = IsFrontEnd ? runProgram({Words[0], "--version"}, Seconds)
                                 : runProgram(dryRunOf(Words), Seconds);
  StringRef Version = StringRef(Dry.Printed).split(Banner).second;
  unsigned Major = 0;
  if (Version.consumeInteger(10, Major))
    return failure("'{}' is not clang; build with clang {}, as with cmake "
                   "-DCMAKE_C_COMPILER=clang-{}",
                   Compiler, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
  if (Major != LLVM_VERSION_MAJOR)
    return failure("'{}' is clang {}, and cannot load a plugin for LLVM {}; "
                   "build mirfix against the LLVM of that compiler",
                   Compiler, Major, LLVM_VERSION_MAJOR);
  if (Dry.Status || StringRef(Dry.Printed).contains(": error: "))
    return failure("{}", adviceOn(Dry, Compiler));

  std::vector<ClangJob> Jobs;
  for (const auto &Line :
       IsFrontEnd ? std::vector(1, Words) : frontEndLines(Dry.Printed))
    if (std::optional<ClangJob> Job = divertedJob(Line, Scratch))
      Jobs.push_back(std::move(*Job));
  return Jobs;
}

static FileReport checkJob(ClangJob Job, StringRef Path, StringRef Plugin,
                           const BlameOptions &Options,
                           const std::string &ReportFile) {
  Job.Words.insert(Job.Words.end(), {"-load", Plugin.str()});
  auto Pass = [&](const std::string &Option) {
    Job.Words.insert(Job.Words.end(), {"-mllvm", Option});
  };
  for_each(Options.LLVMOptions, Pass);
  Pass("-mirfix-report=" + ReportFile);
  if (!Options.DumpFolder.empty())
    Pass("-mirfix-dumps=" + Options.DumpFolder);
  for (const std::string &Name : Options.Suspects)
    Pass("-mirfix-function=" + Name);
  if (!Options.Rules.DisabledRules.empty())
    Pass("-mirfix-disable=" + join(Options.Rules.DisabledRules, ","));
  for (const MeaningsFile &Each : Options.Rules.Meanings)
    Pass("-mirfix-meanings=" + Each.Name);
  if (Options.Rules.ListUnknown)
    Pass("-mirfix-list-unknown");
  if (Options.Rules.Thorough)
    Pass("-mirfix-thorough");
  if (Options.Rules.Strict)
    Pass("-mirfix-strict");
  if (Options.Rules.Pedantic)
    Pass("-mirfix-pedantic");
  std::ignore = sys::fs::remove(ReportFile);
  ProgramResult Run = runProgram(Job.Words, Options.Seconds);
  if (!Options.LLVMOptions.empty() && Options.Suspects.empty())
    errs() << Run.Printed;

  auto Bytes = expectedToOptional(Source::read(ReportFile));
  FileReport Report;
  if (Bytes)
    if (Error Damaged = unpacked<FileReport>(Bytes->text()).moveInto(Report))
      return failedReport(Path, "cannot read the plugin's report: " +
                                    toString(std::move(Damaged)));
  for (auto *Remarks : {&Report.Problems, &Report.Notes, &Report.Unchecked})
    for (Remark &Each : *Remarks)
      if (Each.Where.Path == Report.Path)
        Each.Where.Path = Path;
  Report.Path = Path;

  if (Run.Status || !Bytes)
    Report.addProblem(adviceOn(Run, Job.Words[0]));
  else if (Job.WasLTO)
    Report.addNote("checked without -flto; for the code of the link, load the "
                   "plugin into lld");
  return Report;
}

std::vector<FileReport> blameCommand(const CompileCommand &Command,
                                     StringRef Plugin,
                                     const BlameOptions &Options) {
  std::string Home = resolvedPath(".", ".");
  std::string Name = Command.File.empty() ? withoutLaunchers(Command.Words)[0]
                                          : shortPath(Command.File, Home);
  Scratch Folder;
  if (Error Failure = Folder.create(Options.ScratchFolder))
    return {failedReport(Name, toString(std::move(Failure)))};
  if (std::error_code Code = sys::fs::set_current_path(Command.Folder))
    return {failedReport(
        Name, formatted("cannot enter {} ({}); configure the build again",
                        Command.Folder, Code.message()))};
  auto Jobs = jobsOf(Command, Options.Seconds, Folder.path());
  if (!Jobs)
    return {failedReport(Name, toString(Jobs.takeError()))};

  std::vector<FileReport> Reports;
  for (const ClangJob &Job : *Jobs) {
    BlameOptions ForJob = Options;
    std::string &Dumps = ForJob.DumpFolder;
    if (!Dumps.empty())
      Dumps = resolvedPath(Dumps, Home);
    if (!Dumps.empty() && Jobs->size() > 1)
      Dumps += formatted("/{}", Reports.size() + 1);
    Reports.push_back(compileTwice(ForJob, [&](const BlameOptions &Each) {
      return checkJob(Job, Command.File.empty() ? Job.Input : Name, Plugin,
                      Each, Folder.path() + "/report");
    }));
    showFrom(Home, Reports.back());
  }
  return Reports;
}

Expected<CompiledIR> compileToIR(const CompileCommand &Command, size_t Index,
                                 const BlameOptions &Options) {
  Scratch Folder;
  if (Error Failure = Folder.create(Options.ScratchFolder))
    return Failure;
  auto Jobs = jobsOf(Command, Options.Seconds, Folder.path());
  if (!Jobs)
    return Jobs.takeError();
  std::vector<std::string> Words = (*Jobs)[Index].Words;
  erase_if(Words,
           [](StringRef Word) { return Word == "-emit-obj" || Word == "-S"; });
  std::string Output = Folder.path() + "/bitcode";
  Words.insert(Words.end(),
               {"-emit-llvm-bc", "-emit-llvm-uselists", "-o", Output});
  ProgramResult Run = runProgram(Words, Options.Seconds);
  auto Bitcode = expectedToOptional(Source::read(Output));
  if (Run.Status || !Bitcode)
    return failure("the compiler gives no IR: {}", reasonIn(Run));
  return CompiledIR{Bitcode->text().str(), std::move(Words)};
}

} // namespace mirfix
