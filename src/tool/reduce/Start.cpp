// From the user's input to one fault, and the code and the options that show
// it.

#include "blame/Explain.h"
#include "mir/InputFile.h"
#include "reduce/Reduce.h"
#include "repair/FileJob.h"
#include "report/Reports.h"
#include "source/InputKind.h"

using namespace llvm;

namespace mirfix {
namespace {

Start refusal(StringRef Path, std::string Message) {
  return {.Problems = {{{Path.str()}, std::move(Message)}}};
}

/// The first error that fits, but a death before all. A rule that is asked for
/// may also warn.
const Diagnostic *choose(const FileReport &Report,
                         const ReduceRequest &Request) {
  // Reports, and so blame's command, spell the mark of an asm label as \x01.
  auto IsAsked = [&](const Diagnostic &Found) {
    return (Request.Function.empty() ||
            printable(Request.Function) == printable(Found.Function)) &&
           (Request.Rule.empty() ? Found.Level == Severity::Error
                                 : Request.Rule == Found.Rule);
  };
  auto Rank = [](const Diagnostic *Found) {
    return std::pair(Found->Blame.HasDied, Found->Level);
  };
  const Diagnostic *Best = nullptr;
  for (const Diagnostic &Each : Report.Findings)
    if (IsAsked(Each) && (!Best || Rank(&Each) > Rank(Best)))
      Best = &Each;
  return Best;
}

Start startOf(const FileReport &Report, const ReduceRequest &Request) {
  const Diagnostic *Found = choose(Report, Request);
  if (!Found)
    return {.Problems = Report.Problems};
  const Culprit &Blame = Found->Blame;
  Start Result{
      {Found->Function,
       {Found->Rule, {}, {}},
       {Blame.Range ? "" : Blame.Pass, Blame.StopBefore, Blame.StopAfter},
       Request.Options.Rules,
       Blame.FatalError}};
  if (!Blame.DumpBefore.empty())
    if (auto Dump = expectedToOptional(Source::read(Blame.DumpBefore)))
      Result.PassInput = Dump->text();
  return Result;
}

bool isFound(const Start &Result) { return !Result.Goal.Key.Rule.empty(); }

Start fromFaultyMIR(const Source &Text, const ReduceRequest &Request) {
  const BlameOptions &Given = Request.Options;
  FileOptions Checking{Given.Rules, Given.Llc.Target, {}};
  auto Copy = [&] { return Source(Text.path(), Text.text()); };
  Start Result =
      startOf(processFile(Copy(), Text.path(), Checking).Report, Request);
  if (!isFound(Result))
    return Result;
  auto File =
      InputFile::open(Copy(), Text.path(), Given.Llc.Target, Result.Problems);
  Result.Options =
      LlcOptions{.Target = File->Functions->target(),
                 .Others = readLlcOptions(Given.LLVMOptions).Others}
          .arguments();
  Result.Code = Text.text();
  return Result;
}

/// The pass's input is taken from the dumps.
BlameOptions savingDumps(BlameOptions Options) {
  Options.DumpFolder = Options.ScratchFolder;
  return Options;
}

Start fromCompile(const Compile &Done, const ReduceRequest &Request) {
  Start Result = startOf(Done.Report, Request);
  if (!isFound(Result))
    return Result;
  LlcOptions Llc = llcOptionsOf(Done.Options);
  if (Llc.OptLevel == '2')
    Llc.OptLevel = 0;
  if (Llc.Target.Triple.empty())
    Llc.Target.Triple = Done.Report.Triple;
  if (Result.Goal.Pass.Name.empty())
    Llc = Llc.withoutStart();
  Result.Code = withoutBOM(Done.Code->text());
  Result.Options = Llc.arguments();
  if (Result.Goal.isCrash() && Llc.Verifies)
    Result.Options.emplace_back("-verify-machineinstrs");
  if (Result.Goal.isCrash() && Result.Goal.Pass.StopAfter.empty())
    Result.Goal.Pass.StopAfter = Llc.lastPasses();
  return Result;
}

Start fromTest(const Source &Text, const ReduceRequest &Request) {
  Start Result;
  for (const TestRun &Run :
       runsToFollow(Text, /*IsInFolder=*/false, Request.Options)) {
    Compile Done = followRun(Text, Run, savingDumps(Request.Options));
    Start Found = fromCompile(Done, Request);
    if (isFound(Found))
      return Found;
    append_range(Result.Problems, Found.Problems);
    if (!Done.Report.Runs.empty() && (Run.Where.data() || Run.Obstacle.empty()))
      Result.Problems.push_back(
          {Text.locate(Run.Where), Done.Report.Runs[0].sentence()});
  }
  return Result;
}

Start fromFile(StringRef Path, const ReduceRequest &Request) {
  const BlameOptions &Given = Request.Options;
  if (!Given.loadsPasses())
    if (Error Refused = setLLVMOptions(Given.LLVMOptions, Given.Llc.Target))
      return refusal(Path, toString(std::move(Refused)));
  if (isSourceFile(Path))
    return refusal(Path, "a source file needs its compile command; add -p "
                         "BUILD, or run 'mirfix reduce -- clang ...'");
  Expected<Source> Text = Source::read(Path);
  if (!Text)
    return refusal(Path, toString(Text.takeError()));
  auto [Kind, Problem] = classifyInput(Text->text());
  if (Kind == InputKind::Unsupported)
    return {.Problems = {Text->locate(*Problem)}};
  if (Kind == InputKind::Log)
    return refusal(Path, "a log cannot be reduced; give the IR, or the compile "
                         "command that printed it");
  if (Path.ends_with(".mir") || Kind == InputKind::MIR)
    if (Start Own = fromFaultyMIR(*Text, Request);
        isFound(Own) || scanTestScript(Text->text()).RunLines.empty())
      return Own;
  return fromTest(*Text, Request);
}

Start fromCommand(const CompileCommand &Command, const ReduceRequest &Request) {
  if (runsLlc(Request.Input.Command))
    return fromCompile(watchLlc(Command.Words, savingDumps(Request.Options)),
                       Request);
  Start Result;
  std::vector<FileReport> Reports = blameClang(Command, Request.Options);
  for (auto [Index, Report] : enumerate(Reports)) {
    Start Found = startOf(Report, Request);
    append_range(Result.Problems, Found.Problems);
    if (!isFound(Found))
      continue;
    Expected<CompiledIR> IR = compileToIR(Command, Index, Request.Options);
    if (!IR)
      return refusal(Report.Path, toString(IR.takeError()));
    Found.Code = std::move(IR->Bitcode);
    Found.Options = llcWordsOfClang(IR->Words);
    append_range(Found.Options, Request.Options.LLVMOptions);
    return Found;
  }
  return Result;
}

} // namespace

Start findStart(const ReduceRequest &Request) {
  const Project &Input = Request.Input;
  StringRef Name = !Input.Paths.empty()    ? Input.Paths[0]
                   : Input.Command.empty() ? Input.Database
                                           : Input.Command[0];
  // LLVM's options and the working directory must not change for good.
  auto InWorker = [&](function_ref<Start()> Find) {
    auto [Found, Failure] = runWorker(Find);
    return Failure.empty() ? Found : refusal(Name, "mirfix " + Failure);
  };
  Start Result;
  if (!Input.runsCompiler())
    Result = InWorker([&] { return fromFile(Name, Request); });
  else
    for (const CompileCommand &Command : commandsOf(Input, Result.Problems)) {
      Start Found = InWorker([&] { return fromCommand(Command, Request); });
      if (isFound(Found))
        return Found;
      append_range(Result.Problems, Found.Problems);
    }
  if (isFound(Result) || !Result.Problems.empty())
    return Result;
  return refusal(
      Name,
      formatted("there is no {}{}, so nothing was reduced or written",
                Request.Rule.empty() ? "error" : "finding of " + Request.Rule,
                Request.Function.empty() ? ""
                                         : " in '" + Request.Function + "'"));
}

} // namespace mirfix
