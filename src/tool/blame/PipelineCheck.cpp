#include "blame/PipelineCheck.h"

#include "blame/Dump.h"
#include "source/Scalars.h"
#include "support/Compat.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace mirfix {

void PipelineCheck::begin(const Module &, const MachineModuleInfo &Machine) {
  MMI = &Machine;
  Report.Triple = MMI->getTarget().getTargetTriple().str();
}

void PipelineCheck::passWillRun(const PassBounds &Pass, const Function *F) {
  // What the verifier dies of is the fault of the pass before it.
  if (StringRef(Pass.Name).starts_with("machineverifier") && F == RunningOn)
    return;
  Running = &Pass;
  RunningOn = F;
  Last.reset();
  if (F && Pass.Name == Options.FatalPass && isSuspect(F->getName()))
    keepLastState(*F);
}

/// Saves a dump. The places are in the user's own file if that shows the same.
std::unique_ptr<PipelineCheck::Listing>
PipelineCheck::list(const Function &F, const std::string &Code, bool IsAsInput,
                    StringRef Pass, StringRef Suffix) {
  StringRef Name = F.getName();
  std::string Text = withIR(F, Code);
  std::unique_ptr<Listing> Result(new Listing{
      {saveDump(Name, Pass, Suffix, Text, Options.DumpFolder, Report), Text}});
  Documents Docs = scanDocuments(Result->Dump.text());
  if (Docs.Functions.empty()) {
    Report.Problems.push_back(
        {Result->Dump.locate(StringRef()),
         formatted("the pass '{}' breaks '{}', whose dump cannot be read", Pass,
                   Name)});
    return Result;
  }
  Result->Places.emplace(Result->Dump, Docs.Functions[0].Text, Name,
                         /*IsLog=*/false);
  if (IsAsInput && Input)
    for (const FunctionDocument &Own : scanDocuments(Input->text()).Functions)
      if (scalarValue(scanMirFunction(Own.Text).Name) == Name &&
          SourceMap(Own.Text, /*IsLog=*/false)
              .hasSitesOf(Result->Places->map()))
        Result->Places.emplace(*Input, Own.Text, Name, /*IsLog=*/false);
  return Result;
}

std::vector<Diagnostic> PipelineCheck::explainPass(const PassEvent &Event,
                                                   ArrayRef<Finding> New,
                                                   const Watched &Earlier,
                                                   bool IsAsInput) {
  const Function &F = Event.MF.getFunction();
  Attribution Cause{Event.Pass};
  if (!Event.Position)
    Cause = {.Pass = {"unknown", {}, {}},
             .Range = {"", formatted("before '{}'", Event.Pass.Name)}};
  auto After = list(F, printCode(Event.MF, Event.MMI), IsAsInput,
                    Cause.Pass.Name, "after.mir");
  auto Before = Earlier.LastDump.empty()
                    ? nullptr
                    : list(F, Earlier.LastDump, Earlier.IsAsInput,
                           Cause.Pass.Name, "before.mir");
  if (!After->Places || (Before && !Before->Places))
    return {};
  if (Before && !Options.DumpFolder.empty()) {
    BlameOptions Exact = Options;
    Exact.Llc.Target.Triple = Report.Triple;
    Cause.DumpBefore = Before->Dump.path();
    Cause.Commands = commandsFromDump(Cause.Pass, Cause.DumpBefore, Exact);
  }
  return explain(Cause, New, *After->Places,
                 Before ? &*Before->Places : nullptr);
}

void PipelineCheck::passHasRun(const PassEvent &Event) {
  const MachineFunction &MF = Event.MF;
  if (!isSuspect(MF.getName()))
    return;
  if (!MF.getRegInfo().tracksLiveness()) {
    if (!Event.Position)
      Report.Skipped.push_back({MF.getName().str(),
                                "it lacks 'tracksRegLiveness: true'",
                                {Report.Path}});
    return;
  }
  const PassBounds *Suspended = std::exchange(Running, nullptr);
  auto Known = Functions.find(&MF.getFunction());
  if (Known == Functions.end()) {
    Known =
        Functions.emplace(&MF.getFunction(), Watched{Watcher(Options.Rules)})
            .first;
    ++Report.Checked;
  }
  Watched &State = Known->second;
  PassResult New = State.Checks.passHasRun(MF);
  bool IsAsInput =
      !Event.Position || (State.IsAsInput && !State.Checks.sawChange());
  addReads(Report.Reads, {Event.Pass.Name, New.Reads});
  if (!New.Findings.empty() || !New.Unchecked.empty()) {
    Report.addUnchecked({Report.Path}, MF.getName().str(), New.Unchecked);
    std::vector<Diagnostic> Explained;
    if (!New.Findings.empty())
      Explained = explainPass(Event, New.Findings, State, IsAsInput);
    review(Event, New, Explained);
    auto Place = upper_bound(Positions, Event.Position);
    Report.Findings.insert(Report.Findings.begin() +
                               (Place - Positions.begin()),
                           Explained.begin(), Explained.end());
    Positions.insert(Place, Explained.size(), Event.Position);
    reportHasGrown();
  }
  State.IsAsInput = IsAsInput;
  // A suspect's passes may also change what the checks do not look at.
  if (!Options.Suspects.empty() ||
      (!Options.DumpFolder.empty() && State.Checks.sawChange()))
    State.LastDump = printCode(MF, Event.MMI);
  Running = Suspended;
}

/// Whether LLVM's verifier has ended the compile over a function with an error.
static bool verifierAgrees(ArrayRef<Diagnostic> Findings) {
  return !Findings.empty() &&
         StringRef(Findings.back().Blame.FatalError)
             .contains("machine code errors") &&
         any_of(Findings.drop_back(), [&](const Diagnostic &Found) {
           return Found.Level == Severity::Error &&
                  Found.Function == Findings.back().Function;
         });
}

FileReport
compileTwice(BlameOptions Options,
             function_ref<FileReport(const BlameOptions &)> Compile) {
  std::string Folder = std::exchange(Options.DumpFolder, {});
  FileReport Report = Compile(Options);
  if (verifierAgrees(Report.Findings)) {
    Options.SkipsVerifier = true;
    Report = Compile(Options);
    Report.addNote(
        "LLVM's verifier ends this compile, so it was checked without");
  }
  if (Report.Findings.empty())
    return Report;
  Options.DumpFolder = Folder;
  for (const Diagnostic &Found : Report.Findings)
    if (!is_contained(Options.Suspects, Found.Function))
      Options.Suspects.push_back(Found.Function);
  if (const Culprit &Blame = Report.Findings.back().Blame; Blame.HasDied) {
    Options.FatalPass = Blame.Pass;
    Options.FatalError = Blame.FatalError;
  }
  FileReport Second = Compile(Options);
  if (Second.Findings.size() == Report.Findings.size())
    Report.Findings = std::move(Second.Findings);
  if (Report.Problems.empty())
    Report.Problems = std::move(Second.Problems);
  if (Folder.empty() && any_of(Report.Findings, [&](const Diagnostic &Found) {
        return isNameOfDump(Found.Where.Path);
      }))
    Report.addNote("the lines above are in dumps that --save-dumps DIR writes");
  return Report;
}

std::string whyNothingWasChecked(const FileReport &Report) {
  return Report.Skipped.empty()
             ? "without machine code: no pass was checked, since no function "
               "came out of instruction selection with its liveness tracked"
             : "without liveness: no function has 'tracksRegLiveness: true'";
}

void passOn(StringRef Printed, const BlameOptions &Options) {
  if (!Options.LLVMOptions.empty() && Options.Suspects.empty())
    errs() << Printed;
}

} // namespace mirfix
