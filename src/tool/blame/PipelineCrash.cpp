// A compile that dies. Its last act is to say in which pass and function, and
// its parent adds what it has printed. A second compile knows that much, keeps
// the function from before the pass, and looks at what the pass has left.

#include "blame/Dump.h"
#include "blame/Pipeline.h"
#include "blame/PipelineCheck.h"
#include "diagnose/Scavenging.h"
#include "effects/Operands.h"
#include "log/Log.h"
#include "support/Format.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace mirfix {

void PipelineCheck::catchCrashes(LLVMContext &Context) {
  dieOnErrors(Context);
  remove_fatal_error_handler();
  install_fatal_error_handler(
      [](void *Self, const char *Reason, bool) {
        errs() << '\n' << FatalErrorStart << Reason << '\n';
        static_cast<PipelineCheck *>(Self)->recordCrash(Reason);
        std::_Exit(1);
      },
      this);
  // A worker has put back the default handlers, without telling LLVM.
  sys::unregisterHandlers();
  sys::AddSignalHandler(
      [](void *Self) {
        auto &Check = *static_cast<PipelineCheck *>(Self);
        Check.recordCrash(Check.Options.FatalError);
      },
      this);
}

void PipelineCheck::keepLastState(const Function &F) {
  const MachineFunction *MF = MMI->getMachineFunction(F);
  if (!MF || MF->empty()) {
    Last = {"", printIR(F)};
    return;
  }
  Last = {printCode(*MF, *MMI), "", MF->getFrameInfo().getObjectIndexEnd()};
  if (isScavengerFailure(Options.FatalError))
    Last->Candidates = explainScavenging(*MF, {}, Options.FatalError, {});
  unsigned Block = 0, Instr = 0;
  for (const MachineBasicBlock &MBB : *MF) {
    Last->SitesAndOpcodes[&MBB] = {{Block}, 0};
    for (const MachineInstr &MI : MBB.instrs())
      if (!isAnnotation(MI))
        Last->SitesAndOpcodes[&MI] = {{Block, Instr++}, MI.getOpcode()};
    ++Block;
  }
}

void PipelineCheck::recordCrash(StringRef Reason) {
  const PassBounds *Pass = std::exchange(Running, nullptr);
  if (!Pass)
    return reportHasGrown();
  StringRef Name = RunningOn ? RunningOn->getName() : "";
  Diagnostic &Found = Report.Findings.emplace_back(
      crashFinding({Report.Path}, Name, *Pass, Reason));
  // The process is damaged, so each step may be its last.
  reportHasGrown();
  if (!Last)
    return;
  std::unique_ptr<Listing> Before;
  if (Last->Code.empty()) {
    Found.Where.Path = saveDump(Name, Pass->Name, "before.ll", Last->IR,
                                Options.DumpFolder, Report);
  } else {
    auto Known = Functions.find(RunningOn);
    Before = list(*RunningOn, Last->Code,
                  Known != Functions.end() && Known->second.IsAsInput,
                  Pass->Name, "before.mir");
    if (!Before->Places)
      return reportHasGrown();
    Found.Where = Before->Places->locate(Site());
    if (!Options.DumpFolder.empty())
      Found.Blame.DumpBefore = Before->Dump.path();
  }
  reportHasGrown();
  if (Before && isScavengerFailure(Reason)) {
    explainScavenger(Found, *Before->Places);
    reportHasGrown();
  }
}

void PipelineCheck::explainScavenger(Diagnostic &Found,
                                     const Describer &Before) {
  const MachineFunction &MF = *MMI->getMachineFunction(*RunningOn);
  std::optional<Finding> Why =
      explainScavenging(MF, {}, Found.Blame.FatalError, Last->NumStackObjects);
  if (!Why && Last->Candidates)
    addExplanation(Found, *Last->Candidates,
                   [&](Site Where) { return Before.locate(Where); });
  if (!Why)
    return;
  auto During = list(*RunningOn, printCode(MF, *MMI), /*IsAsInput=*/false,
                     Found.Blame.Pass, "during.mir");
  if (!During->Places)
    return;
  // What the pass has left alone is shown where the user knows it.
  auto Locate = [&](Site Where) {
    const MachineInstr *MI = instructionAt(MF, Where);
    auto Old =
        Last->SitesAndOpcodes.find(MI ? static_cast<const void *>(MI)
                                      : &*std::next(MF.begin(), Where.Block));
    // A new instruction may have the memory of a deleted one.
    return Old != Last->SitesAndOpcodes.end() &&
                   Old->second.second == (MI ? MI->getOpcode() : 0)
               ? Before.locate(Old->second.first)
               : During->Places->locate(Where);
  };
  addExplanation(Found, *Why, Locate);
}

void reportCrash(FileReport &Report, StringRef Printed, StringRef Ending) {
  auto [How, Activity] = Ending.split(" while ");
  std::optional<Crash> Said = crashIn(Printed);
  std::string Text = "the compile " + How.str();
  if (Said && !Said->Reason.empty())
    Text = describeCrash(Said->Reason);
  std::vector<Complaint> Complaints = complaintsIn(Printed);
  if (!Complaints.empty())
    Text += formatted(" ({} in '{}')", Complaints[0].Message,
                      Complaints[0].Function);
  if (Report.Findings.empty() || !Report.Findings.back().Blame.HasDied)
    return Report.addProblem(
        Text + (Activity.empty() ? "" : " while ") + Activity.str() +
        (Complaints.empty() ? "" : "; run 'mirfix check' on the input"));
  Diagnostic &Found = Report.Findings.back();
  if (Said)
    Found.Blame.FatalError = Said->Reason;
  if (Found.Message.empty())
    Found.Message = Text;
  Report.addProblem(Text + whileRunning(Found));
}

} // namespace mirfix
