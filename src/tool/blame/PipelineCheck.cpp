#include "blame/PipelineCheck.h"

#include "blame/Dump.h"
#include "support/Compat.h"

#include "llvm/IR/Module.h"

#include <deque>

using namespace llvm;

namespace mirfix {

std::vector<Diagnostic> PipelineCheck::explainPass(const PassEvent &Event,
                                                   ArrayRef<Finding> New,
                                                   StringRef Earlier) {
  StringRef Name = Event.MF.getName();
  Attribution Cause{Event.Pass};
  if (!Event.Position)
    Cause = {.Pass = {"unknown", {}, {}},
             .Range = {"", formatted("before '{}'", Event.Pass.Name)}};
  std::vector<Source> Dumps;
  for (const std::string &Code :
       {printCode(Event.MF, Event.MMI), Earlier.str()})
    if (!Code.empty()) {
      std::string Text = withIR(Event.MF.getFunction(), Code);
      Dumps.emplace_back(saveDump(Name, Cause.Pass.Name,
                                  Dumps.empty() ? "after.mir" : "before.mir",
                                  Text, Options.DumpFolder, Report),
                         Text);
    }
  std::deque<Describer> Places;
  for (const Source &Each : Dumps) {
    Documents Docs = scanDocuments(Each.text());
    if (Docs.Functions.empty()) {
      Report.Problems.push_back(
          {Each.locate(StringRef()),
           formatted("the pass '{}' breaks '{}', whose dump cannot be read",
                     Cause.Pass.Name, Name)});
      return {};
    }
    Places.emplace_back(Each, Docs.Functions[0].Text, Name, /*IsLog=*/false);
  }
  // With just -march, llc would take the rest of the triple from its host.
  BlameOptions Exact = Options;
  if (Exact.Target.Triple.empty() &&
      (Input.empty() || !Exact.Target.Arch.empty()))
    Exact.Target.Triple = Event.MF.getTarget().getTargetTriple().str();
  bool HasBefore = Dumps.size() == 2;
  if (!Input.empty())
    Cause.Commands = commandsFromIR(Cause.Pass, Input, Exact);
  else if (HasBefore && !Options.DumpFolder.empty())
    Cause.Commands = commandsFromDump(Cause.Pass, Dumps[1].path(), Exact);
  std::vector<Diagnostic> Explained =
      explain(Cause, New, Places[0], HasBefore ? &Places[1] : nullptr);
  if (!Input.empty())
    addReduceCommands(Explained, Input, Exact);
  return Explained;
}

void PipelineCheck::passHasRun(const PassEvent &Event) {
  const MachineFunction &MF = Event.MF;
  if (!MF.getRegInfo().tracksLiveness() ||
      !(Options.Suspects.empty() ||
        is_contained(Options.Suspects, MF.getName())))
    return;
  auto Known = Functions.find(&MF.getFunction());
  if (Known == Functions.end()) {
    Known =
        Functions.emplace(&MF.getFunction(), Watched{Watcher(Options.Rules)})
            .first;
    ++Report.Checked;
  }
  auto &[Checks, LastDump] = Known->second;
  PassResult New = Checks.passHasRun(MF);
  addReads(Report.Reads, {Event.Pass.Name, New.Reads});
  if (!New.Findings.empty() || !New.Unchecked.empty()) {
    Report.addUnchecked({Report.Path}, MF.getName().str(), New.Unchecked);
    std::vector<Diagnostic> Explained;
    if (!New.Findings.empty())
      Explained = explainPass(Event, New.Findings, LastDump);
    review(Event, New, Explained);
    auto Place = upper_bound(Positions, Event.Position);
    Report.Findings.insert(Report.Findings.begin() +
                               (Place - Positions.begin()),
                           Explained.begin(), Explained.end());
    Positions.insert(Place, Explained.size(), Event.Position);
    reportHasGrown();
  }
  // A suspect's passes may also change what the checks do not look at.
  if (!Options.Suspects.empty() ||
      (!Options.DumpFolder.empty() && Checks.sawChange()))
    LastDump = printCode(Event.MF, Event.MMI);
}

FileReport
compileTwice(BlameOptions Options,
             function_ref<FileReport(const BlameOptions &)> Compile) {
  std::string Folder = std::exchange(Options.DumpFolder, {});
  FileReport Report = Compile(Options);
  if (Report.Findings.empty())
    return Report;
  Options.DumpFolder = Folder;
  for (const Diagnostic &Found : Report.Findings)
    if (!is_contained(Options.Suspects, Found.Function))
      Options.Suspects.push_back(Found.Function);
  FileReport Second = Compile(Options);
  if (Second.Findings.size() == Report.Findings.size())
    Report.Findings = std::move(Second.Findings);
  if (Report.Problems.empty())
    Report.Problems = std::move(Second.Problems);
  if (Folder.empty())
    Report.addNote("the lines above are in dumps that --save-dumps DIR writes");
  return Report;
}

} // namespace mirfix
