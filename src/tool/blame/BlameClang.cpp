// Blame in the user's own clang, which loads the plugin.

#include "blame/WithPlugin.h"
#include "repair/FileJob.h"
#include "support/Format.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mirfix {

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
  if (Error Missing = findCompiler(Compiler))
    return Missing;
  std::vector<std::string> Words;
  if (Error Failure = expandResponseFiles(Given.drop_front()).moveInto(Words))
    return Failure;
  Words.insert(Words.begin(), Given[0]);
  bool IsFrontEnd = Words.size() > 1 && Words[1] == "-cc1";
  ProgramResult Dry = IsFrontEnd ? runProgram({Words[0], "--version"}, Seconds)
                                 : runProgram(dryRunOf(Words), Seconds);
  if (Error Other = checkRelease(Compiler, Dry.Printed, "clang version "))
    return Other;
  if (Dry.Status || StringRef(Dry.Printed).contains(": error: "))
    return failure("{}", adviceOn(Dry, Compiler));

  std::vector<ClangJob> Jobs;
  for (const auto &Line :
       IsFrontEnd ? std::vector(1, Words) : frontEndLines(Dry.Printed))
    if (std::optional<ClangJob> Job = divertedJob(Line, Scratch))
      Jobs.push_back(std::move(*Job));
  return Jobs;
}

std::vector<FileReport> blameClang(const CompileCommand &Command,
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
  for (ClangJob &Job : *Jobs) {
    BlameOptions ForJob = Options;
    std::string &Dumps = ForJob.DumpFolder;
    if (!Dumps.empty())
      Dumps = resolvedPath(Dumps, Home);
    if (!Dumps.empty() && Jobs->size() > 1)
      Dumps += formatted("/{}", Reports.size() + 1);
    for (const std::string &Option : Options.LLVMOptions)
      Job.Words.insert(Job.Words.end(), {"-mllvm", Option});
    Reports.push_back(runWithPlugin(Job.Words, /*IsClang=*/true,
                                    Command.File.empty() ? Job.Input : Name,
                                    Folder.path(), ForJob));
    if (Job.WasLTO && Reports.back().Problems.empty())
      Reports.back().addNote("checked without -flto; for the code of the link, "
                             "load the plugin into lld");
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
