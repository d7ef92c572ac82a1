// Blame in the user's own clang, which loads the plugin.

#include "blame/Blame.h"
#include "blame/PipelineCheck.h"
#include "llc/CompileCommand.h"
#include "repair/FileJob.h"
#include "support/Format.h"
#include "system/Archive.h"
#include "system/Paths.h"
#include "system/Programs.h"
#include "system/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mirfix {
namespace {

std::optional<std::string> contentsOf(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? std::optional((*Buffer)->getBuffer().str()) : std::nullopt;
}

/// For a run that failed, or left no report.
std::string adviceOn(const ProgramResult &Run, StringRef Compiler) {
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
void showFrom(StringRef Home, FileReport &Report) {
  for (Diagnostic &Found : Report.Findings) {
    if (Found.Source.Line)
      Found.Source.Path = shortPath(resolvedPath(Found.Source.Path, "."), Home);
    Found.Where.Path = shortPath(Found.Where.Path, Home);
    for (Remark &Note : Found.Notes)
      Note.Where.Path = shortPath(Note.Where.Path, Home);
  }
}

class Session {
public:
  Session(StringRef Plugin, const BlameOptions &Options, StringRef Scratch)
      : Plugin(Plugin), Options(Options), Scratch(Scratch) {}

  Expected<std::vector<ClangJob>> jobsOf(ArrayRef<std::string> Given) const;
  FileReport check(ClangJob Job, StringRef Path) const;

private:
  ProgramResult execute(ArrayRef<std::string> Words) const {
    return runProgram(Words, Options.Seconds);
  }
  std::vector<std::string> pluginOptions() const;

  StringRef Plugin;
  const BlameOptions &Options;
  std::string Scratch;
};

Expected<std::vector<ClangJob>>
Session::jobsOf(ArrayRef<std::string> Given) const {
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
  ProgramResult Dry =
      IsFrontEnd ? execute({Words[0], "--version"}) : execute(dryRunOf(Words));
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

std::vector<std::string> Session::pluginOptions() const {
  std::vector<std::string> Result = Options.LLVMOptions;
  Result.push_back("-mirfix-report=" + Scratch + "/report");
  if (!Options.DumpFolder.empty())
    Result.push_back("-mirfix-dumps=" + Options.DumpFolder);
  for (const std::string &Name : Options.Suspects)
    Result.push_back("-mirfix-function=" + Name);
  if (!Options.Rules.DisabledRules.empty())
    Result.push_back("-mirfix-disable=" +
                     join(Options.Rules.DisabledRules, ","));
  if (Options.Rules.Strict)
    Result.emplace_back("-mirfix-strict");
  if (Options.Rules.Pedantic)
    Result.emplace_back("-mirfix-pedantic");
  return Result;
}

FileReport Session::check(ClangJob Job, StringRef Path) const {
  Job.Words.insert(Job.Words.end(), {"-load", Plugin.str()});
  for (const std::string &Option : pluginOptions())
    Job.Words.insert(Job.Words.end(), {"-mllvm", Option});
  std::ignore = sys::fs::remove(Scratch + "/report");
  ProgramResult Run = execute(Job.Words);
  if (!Options.LLVMOptions.empty() && Options.Suspects.empty())
    errs() << Run.Printed;

  std::optional<std::string> Bytes = contentsOf(Scratch + "/report");
  FileReport Report;
  if (Bytes)
    if (Error Damaged = unpacked<FileReport>(*Bytes).moveInto(Report))
      return failedReport(Path, "cannot read the plugin's report: " +
                                    toString(std::move(Damaged)));
  for (auto *Remarks : {&Report.Problems, &Report.Notes, &Report.Unchecked})
    for (Remark &Each : *Remarks)
      if (Each.Where.Path == Report.Path)
        Each.Where.Path = Path;
  Report.Path = Path;

  Location Whole{Path.str(), 0, 0, 0, {}};
  if (Run.Status || !Bytes)
    Report.Problems.push_back({Whole, adviceOn(Run, Job.Words[0])});
  else if (Job.WasLTO)
    Report.Notes.push_back(
        {Whole, "checked without -flto; for the code of the link, load the "
                "plugin into lld"});
  return Report;
}

} // namespace

std::vector<FileReport> blameCommand(const CompileCommand &Command,
                                     StringRef Plugin,
                                     const BlameOptions &Options) {
  ArrayRef<std::string> Words = withoutLaunchers(Command.Words);
  std::string Home = resolvedPath(".", ".");
  std::string Name =
      Command.File.empty() ? Words[0] : shortPath(Command.File, Home);
  Expected<Scratch> Folder = Scratch::create(Options.ScratchFolder);
  if (!Folder)
    return {failedReport(Name, toString(Folder.takeError()))};
  Session Compiler(Plugin, Options, Folder->path());

  std::vector<FileReport> Reports;
  if (std::error_code Code = sys::fs::set_current_path(Command.Folder)) {
    Reports.push_back(failedReport(
        Name, formatted("cannot enter {} ({}); configure the build again",
                        Command.Folder, Code.message())));
  } else if (auto Jobs = Compiler.jobsOf(Words); !Jobs) {
    Reports.push_back(failedReport(Name, toString(Jobs.takeError())));
  } else {
    for (const ClangJob &Job : *Jobs) {
      BlameOptions ForJob = Options;
      std::string &Dumps = ForJob.DumpFolder;
      if (!Dumps.empty())
        Dumps = resolvedPath(Dumps, Home);
      if (!Dumps.empty() && Jobs->size() > 1)
        Dumps += formatted("/{}", Reports.size() + 1);
      Reports.push_back(compileTwice(ForJob, [&](const BlameOptions &Each) {
        return Session(Plugin, Each, Folder->path())
            .check(Job, Command.File.empty() ? Job.Input : Name);
      }));
      showFrom(Home, Reports.back());
    }
  }
  return Reports;
}

Expected<CompiledIR> compileToIR(const CompileCommand &Command, size_t Index,
                                 const BlameOptions &Options) {
  Expected<Scratch> Folder = Scratch::create(Options.ScratchFolder);
  if (!Folder)
    return Folder.takeError();
  auto Jobs = Session({}, Options, Folder->path())
                  .jobsOf(withoutLaunchers(Command.Words));
  if (!Jobs)
    return Jobs.takeError();
  std::vector<std::string> Words = (*Jobs)[Index].Words;
  erase_if(Words,
           [](StringRef Word) { return Word == "-emit-obj" || Word == "-S"; });
  std::string Output = Folder->path() + "/bitcode";
  Words.insert(Words.end(),
               {"-emit-llvm-bc", "-emit-llvm-uselists", "-o", Output});
  ProgramResult Run = runProgram(Words, Options.Seconds);
  std::optional<std::string> Bitcode = contentsOf(Output);
  if (Run.Status || !Bitcode)
    return failure("the compiler gives no IR: {}", reasonIn(Run));
  return CompiledIR{std::move(*Bitcode), std::move(Words)};
}

} // namespace mirfix
