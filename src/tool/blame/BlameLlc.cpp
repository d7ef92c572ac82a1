// Blame in a real llc: through the plugin, or from a log where the new pass
// manager calls none.

#include "blame/PipelineCheck.h"
#include "blame/WithPlugin.h"
#include "ir/IRExcerpt.h"
#include "repair/FileJob.h"
#include "source/InputKind.h"
#include "system/Output.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mirfix {

static FileReport blameFromLog(const Source &Code,
                               std::vector<std::string> Words,
                               BlameOptions Options) {
  Words.insert(Words.end(), {"-print-before-all", "-print-after-all",
                             "-disable-symbolication"});
  ProgramResult Run = runProgram(Words, Options.Seconds);
  FileReport Report;
  if (StringRef(Run.Printed).contains(DumpStart)) {
    Options.Llc.Target =
        chooseTarget(Options.Llc.Target, {}, tripleOf(Code.text()));
    std::string Path = saveDump("llc", "new-pass-manager", "during.log",
                                Run.Printed, Options.DumpFolder, Report);
    auto [Found, Failure] =
        runWorker([&] { return blameLog({Path, Run.Printed}, Options); },
                  Options.Seconds);
    append_range(Found.Problems, Report.Problems);
    Report = Failure.empty() ? Found : failedReport(Path, "mirfix " + Failure);
    Report.Triple = Options.Llc.Target.Triple;
  } else if (!Run.Status) {
    Report.Runs = {{{}, "", whyNothingWasChecked(Report)}};
  }
  Report.Path = Code.path();
  if (Run.Status && Report.Problems.empty() && Report.Findings.empty())
    Report.addProblem(adviceOn(Run, Words[0]));
  return Report;
}

FileReport blameLlc(const Source &Code, std::vector<std::string> Words,
                    const BlameOptions &Options) {
  const LlcOptions &Llc = Options.Llc;
  Scratch Folder;
  if (Error Failure = Folder.create(Options.ScratchFolder))
    return failedReport(Code.path(), toString(std::move(Failure)));
  bool IsOfTest = Words.empty();
  if (IsOfTest) {
    // A pass that a test names may write to the working directory.
    if (!Options.loadsPasses())
      Words = {"env", "-C", Folder.path()};
    Words.push_back(llvmProgram("llc"));
  }
  // A loaded pass must come before its options.
  Words.insert(IsOfTest ? Words.end() : Words.begin() + 1,
               Options.LLVMOptions.begin(), Options.LLVMOptions.end());
  if (IsOfTest) {
    append_range(Words, Llc.arguments());
    if (!Llc.lastPasses().empty())
      Words.push_back(Llc.lastPasses());
    if (Llc.Verifies)
      Words.emplace_back("-verify-machineinstrs");
  }

  // A pipe can be read only once, and llc knows MIR by its name.
  bool IsMIR = classifyInput(Code.text()).Kind == InputKind::MIR;
  std::string Input = Folder.path() + (IsMIR ? "/input.mir" : "/input.ll");
  if (Error Failure = writeOutput(Input, withoutBOM(Code.text())))
    return failedReport(Code.path(), toString(std::move(Failure)));
  Words.insert(Words.end(), {Input, "-o", Folder.path() + "/code"});
  if (Llc.usesNewPassManager())
    return blameFromLog(Code, Words, Options);

  FileReport Report = runWithPlugin(Words, /*IsClang=*/false, Code.path(),
                                    Folder.path(), Options);
  for (Remark &Problem : Report.Problems)
    Problem.Message = join(split(Problem.Message, Input), Code.path());
  if (Report.Problems.empty() && !Report.Checked &&
      (IsMIR || Code.text().contains("define ")))
    Report.Runs = {{{}, "", whyNothingWasChecked(Report)}};
  return Report;
}

Compile watchLlc(ArrayRef<std::string> Command, BlameOptions Options) {
  Compile Result{std::move(Options), {}, {}};
  auto Failed = [&](StringRef Path, Error Failure) {
    Result.Report = failedReport(Path, toString(std::move(Failure)));
    return std::move(Result);
  };
  StringRef Program = Command[0];
  if (Error Missing = findCompiler(Program))
    return Failed(Program, std::move(Missing));
  if (Error Other = checkRelease(
          Program,
          runProgram({Command[0], "--version"}, Result.Options.Seconds).Printed,
          "LLVM version "))
    return Failed(Program, std::move(Other));
  Expected<LlcJob> Job = llcJobOf(Command);
  if (!Job)
    return Failed(Program, Job.takeError());
  if (Error Unread = Source::read(Job->Input).moveInto(Result.Code))
    return Failed(Job->Input, std::move(Unread));

  Result.Options.Llc = readLlcOptions(Job->Words);
  Result.Options.Llc.Program = Program;
  FileReport &Report = Result.Report =
      blameLlc(*Result.Code, Job->Words, Result.Options);
  for (const RunOutcome &Run : std::exchange(Report.Runs, {}))
    Report.addProblem(Run.sentence());
  addCommands(Report, Result.Options, *Result.Code);
  return Result;
}

} // namespace mirfix
