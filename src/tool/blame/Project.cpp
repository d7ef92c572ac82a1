// Blame for many files at once.

#include "blame/Explain.h"
#include "repair/FileJob.h"
#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Progress.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mirfix {
namespace {

using Reports = std::vector<FileReport>;

/// A file to check: IR, MIR or a log, unless it has a command.
struct Task {
  std::string Path;
  CompileCommand Command = {};
  bool IsInFolder = false;
};

struct Plan {
  std::vector<Task> Tasks;
  Reports Failures;

  void fail(StringRef Path, std::string Message) {
    Failures.push_back(failedReport(Path, std::move(Message)));
  }
};

Plan planFiles(ArrayRef<std::string> Paths) {
  Plan Result;
  for (const InputPath &File : blamedFiles(Paths)) {
    if (isSourceFile(File.Path))
      Result.fail(File.Path, "a source file needs its compile command; add -p "
                             "BUILD, or run 'mirfix blame -- clang ...'");
    else if (File.Problem.empty())
      Result.Tasks.push_back({File.Path, {}, File.IsInFolder});
    else
      Result.Failures.push_back(reportLeftOut(File));
  }
  return Result;
}

Plan planDatabase(std::string Database, ArrayRef<std::string> Selected) {
  Plan Result;
  if (sys::fs::is_directory(Database))
    Database = StringRef(Database).rtrim('/').str() + "/compile_commands.json";
  auto Commands = readCompileCommands(Source::read(Database));
  if (!Commands) {
    Result.fail(Database, toString(Commands.takeError()) +
                              "; cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
                              "writes a compile database");
    return Result;
  }
  std::vector<bool> Wanted(Commands->size(), Selected.empty());
  for (const std::string &Path : Selected) {
    std::string Whole = resolvedPath(Path, ".");
    bool Found = false;
    for (auto [Index, Each] : enumerate(*Commands))
      if (isWithin(Each.File, Whole))
        Wanted[Index] = Found = true;
    if (!Found)
      Result.fail(Path, formatted("{} has no command for this; name a source "
                                  "file of the build, or a folder of them",
                                  Database));
  }
  std::string Home = resolvedPath(".", ".");
  for (auto [Index, Each] : enumerate(*Commands))
    if (Wanted[Index])
      Result.Tasks.push_back({shortPath(Each.File, Home), std::move(Each)});
  return Result;
}

/// A folder below \p Root for each task, named after its file.
std::vector<std::string> dumpFolders(ArrayRef<Task> Tasks, StringRef Root) {
  std::vector<std::string> Folders;
  StringSet<> Taken;
  for (const Task &Each : Tasks) {
    SmallString<128> Stem(Root);
    for (StringRef Part :
         make_range(sys::path::begin(Each.Path), sys::path::end(Each.Path)))
      if (Part != "/" && Part != "." && Part != "..")
        sys::path::append(Stem, Part);
    std::string Folder(Stem);
    for (unsigned Count = 2; !Taken.insert(Folder).second; ++Count)
      Folder = formatted("{}-{}", Stem.str(), Count);
    Folders.push_back(Folder);
  }
  return Folders;
}

Plan planProject(const Project &Inputs) {
  if (!Inputs.Command.empty())
    return {{{Inputs.Command[0], {".", {}, Inputs.Command}}}, {}};
  return Inputs.Database.empty() ? planFiles(Inputs.Paths)
                                 : planDatabase(Inputs.Database, Inputs.Paths);
}

FileReport blameFile(const Task &Work, const BlameOptions &Options) {
  StringRef Path = Work.Path;
  Expected<Source> Input = Source::read(Path);
  if (!Input)
    return failedReport(Path, toString(Input.takeError()));
  if (!Options.DumpFolder.empty())
    if (std::error_code Code = sys::fs::create_directories(Options.DumpFolder))
      return failedReport(Path, formatted("cannot make the folder {}: {}",
                                          Options.DumpFolder, Code.message()));
  auto [Kind, Problem] = classifyInput(Input->text());
  if (Kind == InputKind::Empty)
    return failedReport(Path, Problem->Message);
  if (Problem)
    return {Path.str(), 0, {Input->locate(*Problem)}};
  if (Kind != InputKind::Log) {
    FileReport Report = blameTest(*Input, Work.IsInFolder, Options);
    addReduceCommands(Report.Findings,
                      Path != "-"              ? shellPath(Path)
                      : Kind == InputKind::MIR ? "INPUT.mir"
                                               : "INPUT.ll",
                      Options);
    return Report;
  }
  auto [Report, Failure] = runWorker(
      [&] { return blameLog(std::move(*Input), Options); }, Options.Seconds);
  return Failure.empty() ? Report : failedReport(Path, "mirfix " + Failure);
}

Reports perform(const Task &Work, const Project &Inputs,
                const BlameOptions &Options) {
  if (Work.Command.Words.empty())
    return {blameFile(Work, Options)};
  Reports Result = runsLlc(Inputs.Command)
                       ? Reports{watchLlc(Inputs.Command, Options).Report}
                       : blameClang(Work.Command, Options);
  for (FileReport &Report : Result)
    addReduceCommands(Report.Findings,
                      Inputs.Command.empty()
                          ? formatted("-p {} {}", shellPath(Inputs.Database),
                                      shellPath(Work.Path))
                          : "-- " +
                                join(map_range(Inputs.Command, shellWord), " "),
                      Options);
  return Result;
}

} // namespace

std::vector<InputPath> blamedFiles(ArrayRef<std::string> Paths) {
  std::vector<InputPath> Files = expandPaths(Paths, {".ll", ".bc", ".mir"});
  erase_if(Files, [](const InputPath &File) {
    if (!File.IsInFolder || !File.Problem.empty() || !isNameOfDump(File.Path))
      return false;
    auto Text = expectedToOptional(Source::read(File.Path));
    return Text && scanTestScript(Text->text()).RunLines.empty();
  });
  return Files;
}

std::vector<CompileCommand> commandsOf(const Project &Inputs,
                                       std::vector<Remark> &Problems) {
  Plan Work = planProject(Inputs);
  for (const FileReport &Failed : Work.Failures)
    append_range(Problems, Failed.Problems);
  auto Commands = map_range(Work.Tasks, std::mem_fn(&Task::Command));
  return {Commands.begin(), Commands.end()};
}

Reports blameProject(const Project &Inputs, const BlameOptions &Options,
                     unsigned Jobs) {
  Plan Work = planProject(Inputs);
  const std::vector<Task> &Tasks = Work.Tasks;

  bool IsOneFile = !Inputs.runsCompiler() && Inputs.Paths.size() == 1 &&
                   Tasks.size() == 1 && Tasks[0].Path == Inputs.Paths[0];
  std::vector<std::string> Folders = dumpFolders(Tasks, Options.DumpFolder);
  std::vector<Reports> Results(Tasks.size());
  Progress Meter(Options.ShowProgress && Tasks.size() > 1);
  size_t Done = 0;
  Meter.show(Done, Tasks.size(), "files");
  // Each task times its own compiles, and so keeps what it has found.
  runWorkers(
      Tasks.size(), {Jobs, 0},
      [&](size_t Index) {
        BlameOptions Own = Options;
        Own.ShowProgress &= IsOneFile;
        if (!Own.DumpFolder.empty() && Inputs.Command.empty() && !IsOneFile)
          Own.DumpFolder = Folders[Index];
        return perform(Tasks[Index], Inputs, Own);
      },
      [&](size_t Index, WorkerResult<Reports> Ended) {
        Results[Index] = Ended.Failure.empty()
                             ? std::move(Ended.Value)
                             : Reports{failedReport(Tasks[Index].Path,
                                                    "mirfix " + Ended.Failure)};
        Meter.show(++Done, Tasks.size(), "files");
      });

  Reports All = std::move(Work.Failures);
  for (Reports &Each : Results)
    std::ranges::move(Each, std::back_inserter(All));
  if (All.empty() && Inputs.runsCompiler())
    All.push_back(failedReport(
        Inputs.Command.empty() ? Inputs.Database : Inputs.Command[0],
        "no command generates code; give one that compiles a source file"));
  return All;
}

} // namespace mirfix
