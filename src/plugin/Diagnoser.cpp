#include "Diagnoser.h"

#include "report/Reports.h"
#include "support/Format.h"
#include "system/Archive.h"
#include "system/Output.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mirfix {

/// Keeps apart the files of one name, and the partitions of one link.
static std::string folderNameOf(const Module &M) {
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
static DiagnosticLocation lineOf(const MachineFunction &MF,
                                 const Finding &Found) {
  for (Site Where : concat<const Site>(ArrayRef(Found.Where), Found.Reads))
    if (const MachineInstr *MI = instructionAt(MF, Where))
      if (const DebugLoc &Line = MI->getDebugLoc(); Line && Line.getLine())
        return Line;
  return MF.getFunction().getSubprogram();
}

void Diagnoser::begin(const Module &Compiled) {
  M = &Compiled;
  Report = {};
  Report.Path = M->getModuleIdentifier();
  fail(prepare());
}

Error Diagnoser::prepare() {
  for (const std::string &Name : Options.Rules.DisabledRules)
    if (!findRule(Name))
      return failure(
          "-mirfix-disable: there is no rule '{}'; 'mirfix rules' lists them",
          Name);
  if (!Given.Baseline.empty()) {
    Expected<Source> File = Source::read(Given.Baseline);
    std::vector<BaselineEntry> Entries;
    if (Error Failure = File ? readBaseline(File->text()).moveInto(Entries)
                             : File.takeError())
      return failure("-mirfix-baseline={}: {}", Given.Baseline,
                     toString(std::move(Failure)));
    Baseline.emplace(Entries, Given.Baseline).enter(Report.Path);
  }
  SmallString<256> Folder(Given.Checks.DumpFolder);
  Options.DumpFolder.clear();
  if (Folder.empty())
    return Error::success();
  if (Given.ReportFile.empty())
    sys::path::append(Folder, folderNameOf(*M));
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return failure("cannot make the folder {}: {}", Given.Checks.DumpFolder,
                   Code.message());
  Options.DumpFolder = Folder.str();
  return Error::success();
}

void Diagnoser::review(const PassEvent &Event, const PassResult &New,
                       std::vector<Diagnostic> &Explained) {
  std::map<std::pair<unsigned, std::string>, DiagnosticLocation> Lines;
  for (auto [Found, Raw] : zip_first(Explained, New.Findings))
    Lines.emplace(std::pair(Found.Where.Line, Found.Message),
                  lineOf(Event.MF, Raw));
  if (Baseline)
    Baseline->removeKnown(Explained);
  if (!Given.ReportFile.empty())
    return;
  for (const Remark &Each :
       ArrayRef(Report.Unchecked).take_back(New.Unchecked.size()))
    M->getContext().diagnose(
        DiagnosticInfoGeneric("mirfix: " + printable(Each.Message), DS_Note));
  for (const Diagnostic &Found : Explained) {
    std::string Text = printable(
        formatted("mirfix: {} the pass '{}' on '{}': {} [{}]",
                  Event.Position ? "after" : "in the input, before",
                  Event.Pass.Name, Found.Function, Found.Message, Found.Rule));
    Text += "\n" + describeEvidence(Found.Blame);
    if (!Options.DumpFolder.empty())
      Text += formatted("  dump: {}:{}", printable(Found.Where.Path),
                        Found.Where.Line);
    // The one kind with free text that clang shows at its source line.
    M->getContext().diagnose(DiagnosticInfoUnsupported(
        Event.MF.getFunction(), StringRef(Text).rtrim(),
        Lines[{Found.Where.Line, Found.Message}],
        Found.Level == Severity::Error && !Given.OnlyWarns ? DS_Error
                                                           : DS_Warning));
  }
}

void Diagnoser::reportHasGrown() {
  if (!Given.ReportFile.empty())
    if (Error Failure = writeOutput(Given.ReportFile, packed(Report)))
      M->getContext().emitError("mirfix: " +
                                printable(toString(std::move(Failure))));
}

void Diagnoser::fail(Error Failure) {
  if (Failure)
    Report.Problems.push_back(
        {{Report.Path, 0, 0, 0, {}}, toString(std::move(Failure))});
}

void Diagnoser::end() {
  if (!Given.ReportFile.empty())
    return reportHasGrown();
  if (!Options.DumpFolder.empty()) {
    mirfix::Report Whole;
    Whole.Files = {Report};
    std::string Text;
    raw_string_ostream Stream(Text);
    writeJson(Stream, Whole);
    fail(writeOutput(Options.DumpFolder + "/report.json", Text));
  }
  for (const Remark &Each : Report.Problems)
    M->getContext().emitError("mirfix: " + printable(Each.Message));
}

} // namespace mirfix
