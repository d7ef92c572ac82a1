// Blame from IR, in mirfix's own code generator.

#include "blame/Pipeline.h"
#include "blame/PipelineCheck.h"
#include "system/Progress.h"
#include "system/Workers.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Keeps what it has found if a later pass crashes.
struct WorkerCheck : PipelineCheck {
  using PipelineCheck::PipelineCheck;
  void reportHasGrown() override { checkpoint(Report); }
};

/// llc does not take the relocation model from the module, as clang does.
bool ignoresPIC(const MachineFunction &MF, const BlameOptions &Options) {
  return Options.Target.RelocationModel.empty() &&
         MF.getFunction().getParent()->getPICLevel() != PICLevel::NotPIC &&
         MF.getTarget().getRelocationModel() == Reloc::Static;
}

/// LLVM's options are global, so those of the RUN line are set in a worker.
FileReport compile(const Source &IR, BlameOptions Options, size_t NumSet) {
  Error Refused =
      setLLVMOptions(ArrayRef(Options.LLVMOptions).drop_front(NumSet));
  Options.LLVMOptions = readLlcOptions(Options.LLVMOptions).Others;
  WorkerCheck Check(Options, IR.path() == "-" ? "INPUT.ll" : IR.path());
  FileReport &Report = Check.Report;
  Report.Path = IR.path();
  if (Refused) {
    Report.addProblem("in the RUN line: " + toString(std::move(Refused)));
    return Report;
  }
  Progress Meter(Options.ShowProgress);
  size_t NumFunctions = 0;
  auto Observe = [&](const PassEvent &Event) {
    if (!NumFunctions) {
      NumFunctions =
          count_if(*Event.MF.getFunction().getParent(), [](const Function &F) {
            return !F.isDeclarationForLinker();
          });
      if (ignoresPIC(Event.MF, Options))
        Report.addNote(
            "this IR was made for PIC, but is compiled as static code, as llc "
            "would; add --relocation-model=pic to check PIC");
    }
    Check.passHasRun(Event);
    Meter.show(Report.Checked, NumFunctions, "functions");
  };
  SMDiagnostic Syntax;
  Expected<unsigned> Compiled = runPipeline(
      withoutBOM(IR.text()), IR.path(), Options.Target, Options.OptLevel,
      Observe, [&](const Function &F) { Check.functionIsFreed(F); }, &Syntax);
  StringRef Where =
      IR.line(Syntax.getLineNo()).substr(std::max(Syntax.getColumnNo(), 0), 1);
  if (!Compiled)
    Report.Problems.push_back(
        {IR.locate(Where), toString(Compiled.takeError())});
  else if (*Compiled && !Report.Checked)
    Report.addProblem(
        "no pass was checked: no function came out of instruction selection "
        "with its liveness tracked");
  return Report;
}

} // namespace

FileReport blameCompile(const Source &IR, const BlameOptions &Given) {
  LlcOptions Run = chooseLlcCommand(runCommandsOf(IR.text()),
                                    chooseTarget(Given.Target, {}, ""));
  return compileTwice(completed(Given, Run), [&](const BlameOptions &Options) {
    auto [Report, Failure] = runWorker(
        [&] { return compile(IR, Options, Given.LLVMOptions.size()); },
        Options.Seconds);
    Report.Path = IR.path();
    if (!Failure.empty())
      Report.addProblem("the compile " + Failure);
    for (const std::string &Word : Run.LeftOut)
      Report.addNote("compiled without the RUN line's '" + Word +
                     "', which mirfix does not know");
    if (Run.FollowsOpt)
      Report.addNote("compiled without the RUN line's opt; "
                     "pipe its output into 'mirfix blame -'");
    return Report;
  });
}

} // namespace mirfix
