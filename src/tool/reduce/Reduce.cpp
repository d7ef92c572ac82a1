#include "reduce/Reduce.h"

#include "reduce/Cuts.h"
#include "reduce/ShrinkIR.h"
#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Paths.h"

#include <sys/resource.h>

using namespace llvm;

namespace mirfix {
namespace {

/// For the compile of the whole input, which is known to end.
constexpr unsigned NoLimit = 0;

class Reducer {
public:
  Reducer(const Start &From, StringRef Folder, Budget &Limits)
      : From(From), Folder(Folder), Limits(Limits) {}

  Expected<std::string> fromMIR() {
    Trial Plan{From.Goal, CaseKind::Faulty, Folder, NoLimit};
    std::string Case = makeCase(From.Options, From.Code);
    // llc complains only of the first broken function.
    if (Error Failure =
            shrinkCase(Case, Plan, {cutFunctions}, /*RefusesNewDefects=*/false))
      return Failure;
    if (Error Failure = shrinkCase(Case, Plan, AllCuts))
      return Failure;
    return makeTest(Case, Plan);
  }

  Expected<std::string> fromTest() {
    Trial Plan{From.Goal, CaseKind::PassInput, Folder, NoLimit};
    Expected<std::string> Test =
        testPassAlone(Plan, From.Options, From.PassInput);
    if (Test)
      return Test;
    Notes.push_back(
        formatted("the pass '{}' cannot run alone ({}), so the test "
                  "runs the passes before it too",
                  Plan.Goal.Pass.Name, toString(Test.takeError())));
    Plan.Kind = CaseKind::Passes;
    std::string Case = makeCase(From.Options, From.Code);
    if (Error Failure = shrinkCase(Case, Plan, AllCuts))
      return Failure;
    return makeTest(Case, Plan);
  }

  Expected<std::string> fromIR() {
    IRGoal Goal{From.Goal, From.Options, Folder, NoLimit};
    Goal.IsInProcess =
        timed(Goal.Seconds, [&] { return locateFault(From.Code, Goal); });
    // A loaded pass follows another so closely that llc cannot stop between
    // them.
    if (StringRef Stop = Goal.Wanted.Pass.StopBefore;
        !Goal.IsInProcess && Stop.consume_front("-stop-after="))
      Goal.Wanted.Pass.StopBefore = PassBounds::around(Stop.str()).StopBefore;
    Expected<std::string> IR = extractFunction(From.Code, Goal);
    if (!IR)
      return IR;
    // From here on, a death must keep its signature.
    if (Trial Whole{Goal.Wanted, CaseKind::IR, Folder, NoLimit};
        Goal.Wanted.isCrash())
      if (auto Seen =
              expectedToOptional(Whole.run(makeCase(Goal.Options, *IR))))
        Goal.Wanted.Key = Seen->Found.Key;
    *IR = runLLVMReduce(*IR, Goal, /*IsTheTest=*/false, Limits, Notes);

    Trial Plan{Goal.Wanted, CaseKind::PassInput, Folder, NoLimit};
    Expected<std::string> MIR = Plan.inputOfPass(Goal.Options, *IR);
    Expected<std::string> Test =
        MIR ? testPassAlone(Plan, Goal.Options, *MIR) : std::move(MIR);
    if (Test)
      return Test;
    Notes.push_back(
        formatted("the pass '{}' cannot run alone ({}), so the test "
                  "is on the reduced IR; name it .ll",
                  Plan.Goal.Pass.Name, toString(Test.takeError())));
    *IR = runLLVMReduce(*IR, Goal, /*IsTheTest=*/true, Limits, Notes);
    Plan.Kind = CaseKind::IR;
    std::string Case = makeCase(Goal.Options, *IR);
    if (Error Failure = shrinkCase(Case, Plan, {cutOptions}))
      return failure("llc does not commit the fault of '{}' on this IR: {}",
                     Plan.Goal.Pass.Name, toString(std::move(Failure)));
    return makeTest(Case, Plan);
  }

  std::vector<std::string> Notes;

private:
  /// Runs the first of a series, and sets a limit that lets only a hang fail.
  template <typename Task>
  std::invoke_result_t<Task> timed(unsigned &Seconds, Task First) {
    double Start = Limits.secondsUsed();
    auto Result = First();
    Seconds = 3 + unsigned(10 * (Limits.secondsUsed() - Start));
    return Result;
  }

  Expected<std::string>
  testPassAlone(Trial Plan, std::vector<std::string> Options, StringRef MIR) {
    if (!Plan.Goal.Pass.hasArgument())
      return failure("-run-pass has no name for it");
    erase_if(Options, choosesStart);
    std::string Case = makeCase(Options, MIR);
    if (Error Failure = shrinkCase(Case, Plan, AllCuts))
      return Failure;
    return makeTest(Case, Plan);
  }

  /// From here on the fault must keep its register and its opcode.
  Error shrinkCase(std::string &Case, Trial &Plan, ArrayRef<CutFinder> Kinds,
                   bool RefusesNewDefects = true) {
    Trial Bounded = Plan;
    Expected<Evidence> First =
        timed(Bounded.Seconds, [&] { return Plan.run(Case); });
    if (!First)
      return First.takeError();
    Bounded.Goal.Key = Plan.Goal.Key = First->Found.Key;
    auto IsOld = [&](const std::string &Defect) {
      return !RefusesNewDefects || is_contained(First->Defects, Defect);
    };
    Case = shrink(
        Case, Kinds,
        [&](StringRef Candidate) {
          auto Seen = expectedToOptional(Bounded.run(Candidate));
          return Seen && all_of(Seen->Defects, IsOld);
        },
        Limits);
    return Error::success();
  }

  const Start &From;
  std::string Folder;
  Budget &Limits;
};

} // namespace

Expected<Reduction> reduce(const Start &From, WorkerLimits Limits,
                           bool ShowProgress) {
  Budget Allowed(Limits.Jobs, Limits.Seconds, ShowProgress);
  Scratch Folder;
  if (Error Failure = Folder.create())
    return Failure;
  // Many candidates crash LLVM, which must be quick and leave no file.
  rlimit NoCore{0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/1);
  setenv("TMPDIR", Folder.path().c_str(), /*overwrite=*/1);
  Reducer Work(From, Folder.path(), Allowed);
  const Symptom &Goal = From.Goal;
  if (!Goal.Pass.Name.empty() && Goal.Pass.StopAfter.empty() && !Goal.isCrash())
    return failure("llc cannot stop around the pass '{}', so no test can "
                   "show its fault; register the pass",
                   Goal.Pass.Name);
  Expected<std::string> Test = Goal.Pass.Name.empty() ? Work.fromMIR()
                               : classifyInput(From.Code).Kind == InputKind::MIR
                                   ? Work.fromTest()
                                   : Work.fromIR();
  if (!Test)
    return Test.takeError();
  if (!Allowed.whyShort().empty())
    Work.Notes.push_back(
        formatted("{}; this is the smallest so far", Allowed.whyShort()));
  return Reduction{std::move(*Test), std::move(Work.Notes)};
}

} // namespace mirfix
