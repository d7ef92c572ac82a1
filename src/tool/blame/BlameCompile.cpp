// Blame in mirfix's own code generator.

#include "blame/Pipeline.h"
#include "blame/PipelineCheck.h"
#include "system/Progress.h"
#include "system/Workers.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace mirfix {
namespace {

/// Keeps what it has found, and word of what is running, in case of a hang.
class WorkerCheck : public PipelineCheck {
public:
  WorkerCheck(const BlameOptions &Options, const Source &Code)
      : PipelineCheck(Options), Meter(Options.ShowProgress) {
    Report.Path = Code.path();
    Input = &Code;
  }

private:
  void begin(const Module &M, const MachineModuleInfo &MMI) override {
    PipelineCheck::begin(M, MMI);
    catchCrashes(M.getContext());
    NumFunctions = count_if(
        M, [](const Function &F) { return !F.isDeclarationForLinker(); });
    // llc does not take the relocation model from the module, as clang does.
    if (NumFunctions && Options.Llc.Target.RelocationModel.empty() &&
        M.getPICLevel() != PICLevel::NotPIC &&
        MMI.getTarget().getRelocationModel() == Reloc::Static)
      Report.addNote(
          "this IR was made for PIC, but is compiled as static code, as llc "
          "would; add --relocation-model=pic to check PIC");
  }

  void passWillRun(const PassBounds &Pass, const Function *F) override {
    setActivity("running the pass '" + Pass.Name + "' on '" +
                (F ? F->getName() : "the module") + "'");
    PipelineCheck::passWillRun(Pass, F);
  }

  void passHasRun(const PassEvent &Event) override {
    setActivity("checking '" + Event.MF.getName() + "'");
    PipelineCheck::passHasRun(Event);
    Meter.show(Report.Checked, NumFunctions, "functions");
  }

  void reportHasGrown() override { checkpoint(Report); }

  Progress Meter;
  size_t NumFunctions = 0;
};

/// LLVM's options are global, so those of the run are set in a worker.
FileReport compile(const Source &Code, const BlameOptions &Options,
                   int Printed) {
  WorkerCheck Check(Options, Code);
  dup2(Printed, STDOUT_FILENO);
  dup2(Printed, STDERR_FILENO);
  FileReport &Report = Check.Report;
  const LlcOptions &Llc = Options.Llc;
  std::vector<std::string> Own = Llc.Others;
  if (!Llc.Stop.empty())
    Own.push_back(Llc.Stop);
  if (Llc.Verifies || Options.SkipsVerifier)
    Own.push_back(
        formatted("-verify-machineinstrs={}", !Options.SkipsVerifier));
  SMDiagnostic Syntax;
  Error Refused = setLLVMOptions(Own, Llc.Target);
  Expected<unsigned> Compiled =
      Refused ? Expected<unsigned>(std::move(Refused))
              : runPipeline(withoutBOM(Code.text()), Code.path(), Llc, Check,
                            &Syntax);
  StringRef Where = Code.line(std::max(Syntax.getLineNo(), 0))
                        .substr(std::max(Syntax.getColumnNo(), 0), 1);
  if (Compiled && *Compiled && !Report.Checked)
    Report.Runs = {{{}, "", whyNothingWasChecked(Report)}};
  else if (!Compiled && Syntax.getMessage().empty())
    Report.Runs = {
        {{}, "", "unable to start: " + toString(Compiled.takeError())}};
  else if (!Compiled)
    Report.Problems.push_back(
        {Code.locate(Where), toString(Compiled.takeError())});
  return Report;
}

} // namespace

FileReport blameCompile(const Source &Code, const BlameOptions &Given) {
  return compileTwice(Given, [&](const BlameOptions &Options) {
    int Descriptor = memfd_create("stderr", MFD_CLOEXEC);
    auto [Report, Failure] = runWorker(
        [&] { return compile(Code, Options, Descriptor); }, Options.Seconds);
    std::string Printed(std::max<off_t>(lseek(Descriptor, 0, SEEK_CUR), 0),
                        '\0');
    std::ignore = pread(Descriptor, Printed.data(), Printed.size(), 0);
    close(Descriptor);
    passOn(Printed, Options);
    Report.Path = Code.path();
    if (!Failure.empty())
      reportCrash(Report, Printed, Failure);
    return Report;
  });
}

} // namespace mirfix
