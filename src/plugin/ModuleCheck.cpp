#include "ModuleCheck.h"

#include "blame/Accusation.h"
#include "report/Reports.h"
#include "support/Format.h"
#include "system/Archive.h"
#include "system/Output.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Keeps apart the files of one name, and the partitions of one link.
std::string folderNameOf(const Module &M) {
  SmallString<256> Key(M.getModuleIdentifier());
  std::ignore = sys::fs::make_absolute(Key);
  auto First = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (First != M.end())
    Key += First->getName();
  return formatted("{}-{:08x}",
                   sys::path::filename(M.getModuleIdentifier()).take_front(80),
                   uint32_t(xxh3_64bits(Key.str())));
}

/// Code that a pass adds often has no line, but the read that suffers has.
DiagnosticLocation lineOf(const MachineFunction &MF, const Finding &Found) {
  SmallVector<Site> Sites{Found.Where};
  for (const Note &Each : Found.Notes)
    Sites.push_back(Each.Where);
  for (Site Where : Sites)
    if (const MachineInstr *MI = instructionAt(MF, Where))
      if (const DebugLoc &Line = MI->getDebugLoc(); Line && Line.getLine())
        return Line;
  return MF.getFunction().getSubprogram();
}

} // namespace

ModuleCheck::ModuleCheck(const Module &M, PluginOptions Options)
    : M(M), Options(std::move(Options)) {
  Result.Path = M.getModuleIdentifier();
  fail(prepare());
}

Error ModuleCheck::prepare() {
  for (const std::string &Name : Options.Rules.DisabledRules)
    if (!findRule(Name))
      return failure("-mirfix-disable: there is no rule '{}'; 'mirfix rules' "
                     "lists them",
                     Name);
  if (!Options.Baseline.empty()) {
    Expected<Source> File = Source::read(Options.Baseline);
    std::vector<BaselineEntry> Entries;
    if (Error Failure = File ? readBaseline(File->text()).moveInto(Entries)
                             : File.takeError())
      return failure("-mirfix-baseline={}: {}", Options.Baseline,
                     toString(std::move(Failure)));
    Baseline.emplace(Entries, Options.Baseline).enter(Result.Path);
  }
  if (Options.DumpFolder.empty())
    return Error::success();
  SmallString<256> Folder(Options.DumpFolder);
  if (Options.ReportFile.empty())
    sys::path::append(Folder, folderNameOf(M));
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return failure("cannot make the folder {}: {}", Options.DumpFolder,
                   Code.message());
  Blame.DumpFolder = Folder.str();
  return Error::success();
}

void ModuleCheck::passHasRun(const PipelinePoint &Point) {
  const MachineFunction &MF = Point.MF;
  if (MF.empty() || MF.getProperties().hasFailedISel() ||
      !MF.getRegInfo().tracksLiveness())
    return;
  auto [Own, IsNew] = Functions.try_emplace(&MF.getFunction(), Options.Rules);
  Result.Checked += IsNew;
  auto [New, Reads, Unchecked] = Own->second.passHasRun(MF);
  Result.addUnchecked({Result.Path, 0, 0, 0, {}}, MF.getName().str(),
                      Unchecked);
  if (Options.ReportFile.empty())
    for (const Remark &Each :
         ArrayRef(Result.Unchecked).take_back(Unchecked.size()))
      M.getContext().diagnose(DiagnosticInfoGeneric(
          "mirfix: " + printable(Each.Message),
          Options.Rules.Strict && !Options.OnlyWarns ? DS_Error : DS_Note));
  if (Reads.total())
    addReads(Result.Reads, {boundsOf(Point.Passes, Point.After).Name, Reads});
  // Without a second compile there is no dump from before the pass.
  for (Finding &Each : New)
    erase_if(Each.Notes, [](const Note &Aside) { return Aside.InEarlierDump; });
  if (!New.empty())
    explain(Point, New);
}

/// At once, since a later pass may crash on the fault.
void ModuleCheck::explain(const PipelinePoint &Point, ArrayRef<Finding> New) {
  StringRef Name = Point.MF.getName();
  Accusation Charge;
  Charge.Pass = boundsOf(Point.Passes, Point.After);
  FileReport Part;
  std::string Text = dumpFunction(Point);
  Source Dump(saveDump(Name, Charge.Pass.Name, "after.mir", Text, Blame, Part),
              Text);
  for (const Remark &Problem : Part.Problems)
    fail(failure("{}", Problem.Message));
  auto Documents = scanDocuments(Dump.text());
  if (Documents.Functions.empty())
    return fail(failure("the pass '{}' breaks '{}', whose dump cannot be read",
                        Charge.Pass.Name, Name));
  Describer Places(Dump, Documents.Functions[0], Name, /*IsLog=*/false);
  accuse(Charge, New, Places, nullptr, Blame, Part);

  std::map<std::pair<unsigned, std::string>, DiagnosticLocation> Lines;
  for (auto [Found, Raw] : zip(Part.Findings, New))
    Lines.emplace(std::pair(Found.Where.Line, Found.Message),
                  lineOf(Point.MF, Raw));
  if (Baseline)
    Baseline->removeKnown(Part.Findings);
  for (Diagnostic &Found : Part.Findings) {
    if (Options.ReportFile.empty())
      diagnose(Found, Point.MF.getFunction(),
               Lines[{Found.Where.Line, Found.Message}]);
    Result.Findings.push_back(std::move(Found));
  }
  if (!Options.ReportFile.empty())
    fail(writeOutput(Options.ReportFile, packed(Result)));
}

void ModuleCheck::diagnose(const Diagnostic &Found, const Function &F,
                           const DiagnosticLocation &Where) const {
  std::string Text = printable(
      formatted("mirfix: after the pass '{}' on '{}': {} [{}]",
                Found.Blame.Pass, Found.Function, Found.Message, Found.Rule));
  for (const std::string &Line : Found.Blame.After)
    Text += "\n  " + printable(Line);
  if (!Blame.DumpFolder.empty())
    Text += formatted("\n  dump: {}:{}", printable(Found.Where.Path),
                      Found.Where.Line);
  bool IsError = Found.Level == Severity::Error && !Options.OnlyWarns;
  // The one kind with free text that clang shows at its source line.
  M.getContext().diagnose(DiagnosticInfoUnsupported(
      F, Text, Where, IsError ? DS_Error : DS_Warning));
}

void ModuleCheck::fail(Error Failure) {
  if (!Failure)
    return;
  std::string Message = toString(std::move(Failure));
  if (Options.ReportFile.empty())
    M.getContext().emitError("mirfix: " + printable(Message));
  Result.Problems.push_back({{Result.Path, 0, 0, 0, {}}, std::move(Message)});
}

void ModuleCheck::finish() {
  // Clearing the name lets a failure to write this file be seen.
  if (std::string File = std::exchange(Options.ReportFile, {}); !File.empty())
    return fail(writeOutput(File, packed(Result)));
  if (Blame.DumpFolder.empty())
    return;
  Report Whole;
  Whole.Files = {Result};
  std::string Text;
  raw_string_ostream Stream(Text);
  writeJson(Stream, Whole);
  fail(writeOutput(Blame.DumpFolder + "/report.json", Text));
}

} // namespace mirfix
