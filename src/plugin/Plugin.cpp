// What a compiler gets by loading mirfix-plugin.so: the options, and a pass in
// each code generator that it builds.

#include "blame/PipelineCheck.h"
#include "report/Baseline.h"
#include "report/Reports.h"
#include "support/Format.h"
#include "system/Archive.h"
#include "system/Output.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"

#include <dlfcn.h>
#endif

using namespace llvm;

namespace mirfix {
namespace {

// Loading runs nothing but the constructors of these globals.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::OptionCategory Category("mirfix options");
cl::opt<bool> Warn("mirfix-warn", cl::cat(Category),
                   cl::desc("Report every finding as a warning"));
cl::opt<bool> Strict("mirfix-strict", cl::cat(Category),
                     cl::desc("Report every finding as an error"));
cl::opt<bool> Pedantic("mirfix-pedantic", cl::cat(Category),
                       cl::desc("Run the pedantic rules too"));
cl::list<std::string> Disable("mirfix-disable", cl::cat(Category),
                              cl::CommaSeparated, cl::value_desc("rule,..."),
                              cl::desc("Do not run these rules"));
cl::opt<bool> ListUnknown("mirfix-list-unknown", cl::cat(Category),
                          cl::desc("Warn where the value check cannot tell"));
cl::opt<bool> Thorough("mirfix-thorough", cl::cat(Category),
                       cl::desc("Run each changed function more often"));
cl::list<std::string>
    Meanings("mirfix-meanings", cl::cat(Category), cl::value_desc("file"),
             cl::desc("A table of what further opcodes compute"));
cl::opt<std::string> Baseline("mirfix-baseline", cl::cat(Category),
                              cl::value_desc("file"),
                              cl::desc("Hide the findings of this baseline"));
cl::opt<std::string> Dumps("mirfix-dumps", cl::cat(Category),
                           cl::value_desc("folder"),
                           cl::desc("Write dumps and reports here"));
cl::opt<std::string> ReportFile("mirfix-report", cl::cat(Category), cl::Hidden,
                                cl::value_desc("file"),
                                cl::desc("Report only to 'mirfix blame'"));

cl::list<std::string> Suspects("mirfix-function", cl::cat(Category), cl::Hidden,
                               cl::desc("Watch only these functions"));

cl::opt<std::string> FatalPass("mirfix-fatal-pass", cl::cat(Category),
                               cl::Hidden,
                               cl::desc("The pass that is known to die"));
cl::opt<std::string> FatalError("mirfix-fatal-error", cl::cat(Category),
                                cl::Hidden,
                                cl::desc("What it says as it dies"));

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
  for (Site Where : concat<const Site>(ArrayRef(Found.Where), Found.Reads))
    if (const MachineInstr *MI = instructionAt(MF, Where))
      if (const DebugLoc &Line = MI->getDebugLoc(); Line && Line.getLine())
        return Line;
  return MF.getFunction().getSubprogram();
}

/// Reports through the diagnostics of the compiler. It shares nothing with that
/// of another module, so any number may run in threads.
class Diagnoser : public PipelineCheck {
public:
  Diagnoser() : PipelineCheck({}) {
    Options.Rules = {Pedantic,    Strict,  /*AssumeUndef=*/false, Disable, {},
                     ListUnknown, Thorough};
    Options.Llc.OptLevel = '2';
    Options.Suspects = Suspects;
    Options.FatalPass = FatalPass;
    Options.FatalError = FatalError;
  }

  void begin(const Module &Compiled, const MachineModuleInfo &MMI) override {
    M = &Compiled;
    Report = {M->getModuleIdentifier()};
    PipelineCheck::begin(Compiled, MMI);
    fail(prepare());
    if (!ReportFile.empty())
      catchCrashes(M->getContext());
    if (Report.Path.ends_with(".mir") && sys::fs::is_regular_file(Report.Path))
      MIR = expectedToOptional(Source::read(Report.Path));
    Input = MIR ? &*MIR : nullptr;
  }

  void end() override {
    if (!ReportFile.empty())
      return reportHasGrown();
    if (!Options.DumpFolder.empty()) {
      mirfix::Report Whole;
      Whole.Files = {Report};
      std::string Text;
      raw_string_ostream Stream(Text);
      writeJson(Stream, Whole);
      fail(writeOutput(Options.DumpFolder + "/report.json", Text));
    }
    for (const Skip &Each : Report.Skipped)
      M->getContext().diagnose(DiagnosticInfoGeneric(
          printable(formatted("mirfix: skipped '{}': {}", Each.Function,
                              Each.Reason)),
          DS_Note));
    for (const Remark &Each : Report.Problems)
      M->getContext().emitError("mirfix: " + printable(Each.Message));
  }

private:
  Error prepare() {
    for (const std::string &Name : Options.Rules.DisabledRules)
      if (!findRule(Name))
        return failure(
            "-mirfix-disable: there is no rule '{}'; 'mirfix rules' lists them",
            Name);
    Options.Rules.Meanings.clear();
    for (const std::string &Path : Meanings) {
      Expected<Source> File = Source::read(Path);
      if (!File)
        return failure("-mirfix-meanings={}: {}", Path,
                       toString(File.takeError()));
      Options.Rules.Meanings.push_back({Path, withoutBOM(File->text()).str()});
    }
    if (!Baseline.empty()) {
      Expected<Source> File = Source::read(Baseline);
      std::vector<BaselineEntry> Entries;
      if (Error Failure = File ? readBaseline(File->text()).moveInto(Entries)
                               : File.takeError())
        return failure("-mirfix-baseline={}: {}", Baseline.getValue(),
                       toString(std::move(Failure)));
      Known.emplace(Entries, Baseline).enter(Report.Path);
    }
    SmallString<256> Folder(Dumps.getValue());
    Options.DumpFolder.clear();
    if (Folder.empty())
      return Error::success();
    if (ReportFile.empty())
      sys::path::append(Folder, folderNameOf(*M));
    if (std::error_code Code = sys::fs::create_directories(Folder))
      return failure("cannot make the folder {}: {}", Dumps.getValue(),
                     Code.message());
    Options.DumpFolder = Folder.str();
    return Error::success();
  }

  void review(const PassEvent &Event, const PassResult &New,
              std::vector<Diagnostic> &Explained) override {
    if (!Meanings.empty())
      if (auto Target =
              values::TargetMeanings::of(Event.MF, Options.Rules.Meanings);
          !Target->Complaint.empty() && !std::exchange(HasComplained, true))
        fail(failure("{}", Target->Complaint));
    std::map<std::pair<unsigned, std::string>, DiagnosticLocation> Lines;
    for (auto [Found, Raw] : zip_first(Explained, New.Findings))
      Lines.emplace(std::pair(Found.Where.Line, Found.Message),
                    lineOf(Event.MF, Raw));
    if (Known)
      Known->removeKnown(Explained);
    if (!ReportFile.empty())
      return;
    for (const Remark &Each :
         ArrayRef(Report.Unchecked)
             .drop_front(std::exchange(NumTold, Report.Unchecked.size())))
      M->getContext().diagnose(
          DiagnosticInfoGeneric("mirfix: " + printable(Each.Message), DS_Note));
    for (const Diagnostic &Found : Explained) {
      std::string Text = printable(formatted(
          "mirfix: {} the pass '{}' on '{}': {} [{}]",
          Event.Position ? "after" : "in the input, before", Event.Pass.Name,
          Found.Function, Found.Message, Found.Rule));
      Text += "\n" + describeEvidence(Found.Blame);
      if (!Options.DumpFolder.empty())
        Text += formatted("  dump: {}:{}", printable(Found.Where.Path),
                          Found.Where.Line);
      // The one kind with free text that clang shows at its source line.
      M->getContext().diagnose(DiagnosticInfoUnsupported(
          Event.MF.getFunction(), StringRef(Text).rtrim(),
          Lines[{Found.Where.Line, Found.Message}],
          Found.Level == Severity::Error && !Warn ? DS_Error : DS_Warning));
    }
  }

  void reportHasGrown() override {
    if (!ReportFile.empty())
      if (Error Failure = writeOutput(ReportFile, packed(Report)))
        M->getContext().emitError("mirfix: " +
                                  printable(toString(std::move(Failure))));
  }

  void fail(Error Failure) {
    if (Failure)
      Report.addProblem(toString(std::move(Failure)));
  }

  bool HasComplained = false;
  size_t NumTold = 0; ///< Of what is unchecked.
  const Module *M = nullptr;
  std::optional<Source> MIR;
  std::optional<BaselineFilter> Known;
};

struct CheckPass : Diagnoser, PassHook {
  CheckPass() : PassHook(static_cast<Diagnoser &>(*this)) {}
};

RegisterPass<CheckPass> Registered("mirfix", "Check each machine pass");

RegisterTargetPassConfigCallback
    Callback([](TargetMachine &, PassManagerBase &Passes, TargetPassConfig *) {
      Passes.add(new CheckPass);
    });

#if LLVM_VERSION_MAJOR >= 22
cl::Option *optionNamed(StringRef Name) {
  return cl::getRegisteredOptions().lookup(Name);
}

bool isGiven(StringRef Name) {
  return optionNamed(Name) && optionNamed(Name)->getNumOccurrences();
}

/// llc makes that callback only for a whole pipeline of legacy passes.
bool beforeCodeGen(Module &M, TargetMachine &, CodeGenFileType,
                   raw_pwrite_stream &) {
  static bool IsDone = false;
  if (!optionNamed("run-pass") || std::exchange(IsDone, true))
    return false;
  if (isGiven("passes") || isGiven("enable-new-pm"))
    M.getContext().diagnose(DiagnosticInfoGeneric(
        "mirfix: nothing is checked under the new pass manager; run llc with "
        "-print-before-all -print-after-all, and pipe that log into 'mirfix "
        "blame -'",
        Strict && !Warn ? DS_Error : DS_Warning));
  else if (isGiven("run-pass"))
    optionNamed("run-pass")->addOccurrence(0, "run-pass", "mirfix");
  return false;
}

/// llc tells only a pass plugin what it is about to do, so -load makes it one.
const bool IsPassPlugin = [] {
  Dl_info Self;
  return optionNamed("run-pass") && optionNamed("load-pass-plugin") &&
         dladdr(&Category, &Self) &&
         !optionNamed("load-pass-plugin")
              ->addOccurrence(0, "load-pass-plugin", Self.dli_fname);
}();
#endif
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
} // namespace mirfix

#if LLVM_VERSION_MAJOR >= 22
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mirfix", "", nullptr,
          mirfix::beforeCodeGen};
}
#endif
