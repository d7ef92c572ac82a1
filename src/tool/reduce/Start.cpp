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
  return {{}, {}, {}, {{{Path.str()}, std::move(Message)}}};
}

/// The first error that fits. A rule that is asked for may also warn.
Start choose(const FileReport &Report, const ReduceRequest &Request) {
  // Reports, and so blame's command, spell the mark of an asm label as \x01.
  auto IsAsked = [&](StringRef Name) {
    return Request.Function.empty() ||
           printable(Request.Function) == printable(Name);
  };
  for (Severity Level : {Severity::Error, Severity::Warning})
    for (const Diagnostic &Each : Report.Findings)
      if (Each.Level == Level && IsAsked(Each.Function) &&
          (Request.Rule.empty() ? Level == Severity::Error
                                : Request.Rule == Each.Rule))
        return {{Each.Function,
                 {Each.Rule, {}, {}},
                 {Each.Blame.Pass, Each.Blame.StopBefore, Each.Blame.StopAfter},
                 Request.Options.Rules}};
  return {{}, {}, {}, Report.Problems};
}

bool isFound(const Start &Result) { return !Result.Goal.Key.Rule.empty(); }

std::vector<std::string> llcWords(const TargetSpec &Target, char OptLevel,
                                  ArrayRef<std::string> Others) {
  std::vector<std::string> Words = Target.arguments();
  if (OptLevel && OptLevel != '2')
    Words.push_back(formatted("-O{}", OptLevel));
  append_range(Words, readLlcOptions(Others).Others);
  return Words;
}

Start fromMIR(const Source &Text, const ReduceRequest &Request) {
  const BlameOptions &Given = Request.Options;
  FileOptions Checking{Given.Rules, Given.Target, {}};
  auto Copy = [&] { return Source(Text.path(), Text.text()); };
  Start Result =
      choose(processFile(Copy(), Text.path(), Checking).Report, Request);
  if (!isFound(Result))
    return Result;
  auto File =
      InputFile::open(Copy(), Text.path(), Given.Target, Result.Problems);
  Result.Options = llcWords(File->Functions->target(), 0, Given.LLVMOptions);
  Result.Code = Text.text();
  return Result;
}

Start fromIR(const Source &Text, const ReduceRequest &Request) {
  Start Result = choose(blameCompile(Text, Request.Options), Request);
  Result.Code = withoutBOM(Text.text());
  BlameOptions Whole =
      completed(Request.Options,
                chooseLlcCommand(runCommandsOf(Result.Code),
                                 chooseTarget(Request.Options.Target, {}, "")));
  Result.Options = llcWords(Whole.Target, Whole.OptLevel, Whole.LLVMOptions);
  return Result;
}

Start fromFile(StringRef Path, const ReduceRequest &Request) {
  if (Error Refused =
          setLLVMOptions(Request.Options.LLVMOptions, Request.Options.Target))
    return refusal(Path, toString(std::move(Refused)));
  if (isSourceFile(Path))
    return refusal(Path, "a source file needs its compile command; add -p "
                         "BUILD, or run 'mirfix reduce -- clang ...'");
  Expected<Source> Text = Source::read(Path);
  if (!Text)
    return refusal(Path, toString(Text.takeError()));
  auto [Kind, Problem] = classifyInput(Text->text());
  if (Kind == InputKind::Unsupported)
    return {{}, {}, {}, {Text->locate(*Problem)}};
  if (Kind == InputKind::Log)
    return refusal(Path, "a log cannot be reduced; give the IR, or the compile "
                         "command that printed it");
  bool IsMIR = Path.ends_with(".mir") || Kind == InputKind::MIR;
  return IsMIR ? fromMIR(*Text, Request) : fromIR(*Text, Request);
}

Start fromCommand(const CompileCommand &Command, const ReduceRequest &Request) {
  Start Result;
  std::vector<FileReport> Reports =
      blameCommand(Command, Request.Plugin, Request.Options);
  for (auto [Index, Report] : enumerate(Reports)) {
    Start Found = choose(Report, Request);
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
