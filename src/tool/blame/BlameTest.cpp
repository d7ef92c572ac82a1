// Blame for a file of IR or MIR: one compile for each RUN line that runs llc.

#include "blame/Explain.h"
#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Programs.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mirfix {
namespace {

bool isMIR(const Source &Text) {
  return classifyInput(Text.text()).Kind == InputKind::MIR;
}

/// A target on the command line chooses the runs. If none has it, it takes the
/// place of the first one's.
void chooseRuns(std::vector<TestRun> &Runs, const TargetSpec &Asked) {
  auto HasOther = [&](const TestRun &Run) {
    const TargetSpec &Own = Run.Llc.Target;
    return Asked.namesTarget() && Own.namesTarget() &&
           (Own.Triple != Asked.Triple || Own.Arch != Asked.Arch);
  };
  if (!Runs.empty() && all_of(Runs, HasOther)) {
    Runs = {*std::ranges::min_element(Runs, {}, &TestRun::IsMeantToFail)};
    Runs[0].Llc.Target = {};
  }
  erase_if(Runs, HasOther);
}

Expected<Source> filtered(const Source &Test, const TestRun &Run,
                          const BlameOptions &Options) {
  if (Run.Filters.empty())
    return Source(Test.path(), Test.text());
  Scratch Folder;
  if (Error Failure = Folder.create(Options.ScratchFolder))
    return Failure;
  if (Error Failure =
          writeOutput(Folder.path() + "/test", withoutBOM(Test.text())))
    return Failure;
  auto [Script, Output] = filterScript(Run.Filters, "test");
  ProgramResult Ran = runProgram(
      {"sh", "-c",
       formatted("cd {} && ulimit -f {} && {}", shellWord(Folder.path()),
                 MaxInputSize / 512, Script)},
      Options.Seconds);
  if (Ran.Status)
    return failure("{}", reasonIn(Ran));
  Expected<Source> Made = Source::read(Folder.path() + "/" + Output);
  if (!Made)
    return Made;
  return Source(
      formatted("{} after {}", Test.path(), Run.Filters.back().Words[0]),
      Made->text());
}

/// Gathers the reports of a test's runs.
class RunMerger {
public:
  explicit RunMerger(const Source &Test) : Test(Test) {
    All.Path = Test.path();
  }

  void add(const TestRun &Run, FileReport One) {
    Location Line = Test.locate(Run.Where);
    std::string Reason = !One.Runs.empty()       ? One.Runs[0].Reason
                         : !One.Problems.empty() ? "with a problem"
                                                 : "";
    if (Line.Line || !Run.Obstacle.empty())
      All.Runs.push_back({Line, targetOf(Run, One), Reason});
    else if (!One.Runs.empty())
      One.addProblem(One.Runs[0].sentence());

    All.Checked = std::max(All.Checked, One.Checked);
    for (const PassReads &Each : One.Reads)
      addReads(All.Reads, Each);
    for (Skip &Each : One.Skipped)
      if (Said.emplace(0, Each.Function).second)
        All.Skipped.push_back(std::move(Each));
    for (Remark &Problem : One.Problems)
      if (!Problem.Where.Line)
        Problem.Where = Line;
    addRemarks(All.Problems, One.Problems);
    addRemarks(All.Unchecked, One.Unchecked);
    addRemarks(All.Notes, One.Notes);
    addFindings(One.Findings);
  }

  FileReport All;

private:
  using Key = std::tuple<std::string, std::string, Identity, std::string>;

  static std::string targetOf(const TestRun &Run, const FileReport &One) {
    const TargetSpec &Named = Run.Llc.Target;
    return !One.Triple.empty()     ? One.Triple
           : !Named.Triple.empty() ? Named.Triple
                                   : Named.Arch;
  }

  void addRemarks(std::vector<Remark> &To, std::vector<Remark> &More) {
    for (Remark &Each : More) {
      if (!Each.Where.Line)
        Each.Where.Path = All.Path;
      if (Said.emplace(Each.Where.Line, Each.Message).second)
        To.push_back(std::move(Each));
    }
  }

  /// Like findings of one run are all kept, and pair off with those of another.
  void addFindings(std::vector<Diagnostic> &Findings) {
    std::map<Key, size_t> Counts;
    for (Diagnostic &Found : Findings) {
      Key Same{Found.Function, Found.Blame.Pass, Found.Key, Found.Operands};
      size_t Index = Counts[Same]++;
      std::vector<size_t> &Known = Places[Same];
      if (Index == Known.size()) {
        Known.push_back(All.Findings.size());
        All.Findings.push_back(std::move(Found));
      }
      if (!All.Runs.empty())
        addRun(All.Findings[Known[Index]], All.Runs.back());
    }
  }

  static void addRun(Diagnostic &Found, const RunOutcome &Run) {
    std::vector<unsigned> &Lines = Found.Blame.RunLines;
    if (Lines.empty())
      Found.Notes.push_back({Run.Where, "found by this run for " + Run.Target});
    else if (Lines.back() != Run.Where.Line)
      Found.Notes.back().Message +=
          formatted(", and at line {} for {}", Run.Where.Line, Run.Target);
    if (!is_contained(Lines, Run.Where.Line))
      Lines.push_back(Run.Where.Line);
  }

  const Source &Test;
  std::set<std::pair<unsigned, std::string>> Said;
  std::map<Key, std::vector<size_t>> Places;
};

/// Many RUN lines differ only in what they print.
bool compileAlike(const TestRun &A, const TestRun &B) {
  return A.Obstacle == B.Obstacle && A.Filters == B.Filters &&
         A.Llc.arguments() == B.Llc.arguments() &&
         A.Llc.lastPasses() == B.Llc.lastPasses() &&
         A.Llc.Verifies >= B.Llc.Verifies;
}

} // namespace

std::vector<TestRun> runsToFollow(const Source &Test, bool IsInFolder,
                                  const BlameOptions &Given) {
  TestScript Script = scanTestScript(Test.text());
  std::vector<TestRun> Runs = llcRunsOf(Script, isMIR(Test));
  chooseRuns(Runs, chooseTarget(Given.Llc.Target, {}, ""));
  // Whoever names a test that only fails wants to know why.
  bool FollowsFailures =
      !IsInFolder && all_of(Runs, std::mem_fn(&TestRun::IsMeantToFail));
  for (TestRun &Run : Runs) {
    if (Run.IsMeantToFail && !FollowsFailures)
      Run.Obstacle = "meant to fail: it is meant to fail";
    else if (IsInFolder && !Script.UnknownFeature.empty())
      Run.Obstacle = "for lit alone: only lit knows of the feature " +
                     Script.UnknownFeature.str();
    else if (any_of(Run.Llc.LeftOut, loadsCode) && !Given.loadsPasses())
      Run.Obstacle = "loading code: no test may load code by itself; give "
                     "--llvm-option=-load=FILE";
  }
  if (!Runs.empty())
    return Runs;
  StringRef Folder = sys::path::filename(sys::path::parent_path(Test.path()));
  if (isMIR(Test))
    return {{.Obstacle = "without llc: this MIR has no RUN line that runs llc; "
                         "give its passes, as in 'mirfix blame -- llc "
                         "-run-pass=PASS FILE', or run 'mirfix check' on it"}};
  if (IsInFolder && !Script.RunLines.empty())
    return {{.Obstacle = "without llc: no RUN line of this test runs llc"}};
  if (IsInFolder && Folder == "Inputs" &&
      !Test.text().contains("target triple"))
    return {{.Obstacle = "without llc: this is only the input of a test"}};
  return {{}};
}

Compile followRun(const Source &Test, const TestRun &Run,
                  const BlameOptions &Given) {
  Compile Result{completed(Given, Run.Llc), {}, {}};
  auto Refused = [&](std::string Reason) {
    Result.Report.Runs = {{{}, "", std::move(Reason)}};
    return std::move(Result);
  };
  if (!Run.Obstacle.empty())
    return Refused(Run.Obstacle);
  if (Error Failure = filtered(Test, Run, Given).moveInto(Result.Code))
    return Refused("unable to start: " + toString(std::move(Failure)));

  // Only llc has the new pass manager, and can load a pass.
  LlcOptions &Llc = Result.Options.Llc;
  std::vector<std::string> Unknown;
  erase_if(Llc.LeftOut, [&](const std::string &Word) {
    if (loadsCode(Word))
      return true;
    bool IsKept = !StringRef(Word).contains('%') &&
                  (Given.loadsPasses() ||
                   (LlcOptions{.LeftOut = {Word}}.usesNewPassManager()));
    if (!IsKept)
      Unknown.push_back(Word);
    return !IsKept;
  });
  Result.Report = Given.loadsPasses() || Llc.usesNewPassManager()
                      ? blameLlc(*Result.Code, {}, Result.Options)
                      : blameCompile(*Result.Code, Result.Options);
  for (const std::string &Word : Unknown)
    Result.Report.addNote("compiled without the RUN line's '" + Word +
                          "', which mirfix does not know");
  addCommands(Result.Report, Result.Options, Test, Run.Filters);
  return Result;
}

FileReport blameTest(const Source &Test, bool IsInFolder,
                     const BlameOptions &Given) {
  std::vector<TestRun> Runs = runsToFollow(Test, IsInFolder, Given);
  std::vector<FileReport> Reports;
  RunMerger Merger(Test);
  for (const TestRun &Run : Runs) {
    size_t First = find_if(Runs,
                           [&](const TestRun &Other) {
                             return compileAlike(Other, Run);
                           }) -
                   Runs.begin();
    BlameOptions Options = Given;
    if (!Options.DumpFolder.empty() && !Merger.All.Findings.empty())
      Options.DumpFolder += formatted("/run-{}", Reports.size() + 1);
    Reports.push_back(First == Reports.size()
                          ? followRun(Test, Run, Options).Report
                          : FileReport(Reports[First]));
    Merger.add(Run, Reports.back());
    Reports.back().Reads.clear();
  }
  FileReport &All = Merger.All;
  if (!IsInFolder && Runs.size() > 1)
    for (const RunOutcome &Run : All.Runs)
      if (Run.Reason.empty())
        All.Notes.push_back({Run.Where, "checked for " + Run.Target});
  return std::move(All);
}

} // namespace mirfix
