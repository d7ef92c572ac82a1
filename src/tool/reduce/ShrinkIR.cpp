#include "reduce/ShrinkIR.h"

#include "blame/Explain.h"
#include "blame/Pipeline.h"
#include "ir/IRExcerpt.h"
#include "system/Output.h"
#include "system/Programs.h"
#include "system/Workers.h"
#include "watch/Watcher.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Target/TargetMachine.h"

#include <unistd.h>

using namespace llvm;

namespace mirfix {

/// The passes that make the MIR smaller. Those that rewrite operands take most
/// of the time, and only pay if the IR itself is the test.
constexpr const char *OnlyRemoving =
    "--delta-passes=strip-debug-info,function-bodies,functions,special-globals,"
    "aliases,"
    "simplify-conditionals-true,simplify-conditionals-false,unreachable-basic-"
    "blocks,basic-blocks,"
    "simplify-cfg,function-data,global-initializers,global-variables,metadata,"
    "instructions,attributes,module-data";

/// Ends its worker with the completed goal, as soon as the fault shows.
static Error watchCompile(StringRef IR, IRGoal Goal) {
  Expected<LlcOptions> Read = adoptOptions(Goal.Options);
  if (!Read)
    return Read.takeError();
  Watcher Checks(Goal.Wanted.Rules);
  bool HadErrors = false;
  auto Observe = [&](const PassEvent &Event) {
    if (Event.MF.getName() != Goal.Wanted.Function || Goal.Wanted.isCrash())
      return;
    std::vector<Finding> New = Checks.passHasRun(Event.MF).Findings;
    if (Event.Pass.Name != Goal.Wanted.Pass.Name) {
      HadErrors |=
          std::ranges::count(New, Severity::Error, &Finding::Level) > 0;
      return;
    }
    if (!std::ranges::count(New, Goal.Wanted.Key.Rule, &Finding::Rule) ||
        (HadErrors && !Goal.AllowsEarlierErrors))
      returnEarly(std::vector<IRGoal>());

    Goal.AllowsEarlierErrors = HadErrors;
    if (Read->Target.Triple.empty())
      Goal.Options.insert(Goal.Options.begin(),
                          "-mtriple=" +
                              Event.MF.getTarget().getTargetTriple().str());
    returnEarly(std::vector{Goal});
  };
  AfterEachPass Observer(Observe);
  return runPipeline(IR, "", *Read, Observer).takeError();
}

static bool showsFault(StringRef IR, IRGoal Goal) {
  if (Goal.IsInProcess)
    return locateFault(IR, Goal);
  Trial WithLlc{Goal.Wanted, CaseKind::IR, Goal.Folder, Goal.Seconds};
  return expectedToOptional(WithLlc.run(makeCase(Goal.Options, IR)))
      .has_value();
}

/// The module as text, from the smallest form to the whole.
static Expected<std::vector<std::string>> formsOf(StringRef IR,
                                                  StringRef Name) {
  LLVMContext Context;
  SMDiagnostic Complaint;
  std::unique_ptr<Module> M =
      parseIR(MemoryBufferRef(IR, ""), Complaint, Context);
  if (!M || !M->getFunction(Name))
    return failure("the IR has no function '{}'", Name);
  std::string Operand, Whole, Stripped;
  raw_string_ostream OperandStream(Operand);
  M->getFunction(Name)->printAsOperand(OperandStream, /*PrintType=*/false);
  raw_string_ostream(Whole) << *M;
  StripDebugInfo(*M);
  raw_string_ostream(Stripped) << *M;
  return std::vector{sliceIR(Stripped, {Operand}, ""),
                     sliceIR(Whole, {Operand}, ""), Stripped, Whole};
}

bool locateFault(StringRef IR, IRGoal &Goal) {
  auto Ended = runWorker(
      [&] {
        consumeError(watchCompile(IR, Goal));
        return std::vector<IRGoal>();
      },
      Goal.Seconds);
  if (!Ended.Value.empty())
    Goal = Ended.Value[0];
  return !Ended.Value.empty();
}

Expected<std::string> extractFunction(StringRef IR, const IRGoal &Goal) {
  auto Forms = isolated<std::vector<std::string>>(
      Goal.Seconds, [&] { return formsOf(IR, Goal.Wanted.Function); });
  if (!Forms)
    return Forms.takeError();
  for (const std::string &Form : drop_end(*Forms))
    if (showsFault(Form, Goal))
      return Form;
  return Forms->back();
}

std::string runLLVMReduce(std::string IR, const IRGoal &Goal, bool IsTheTest,
                          Budget &Limits, std::vector<std::string> &Notes) {
  std::string Input = formatted("{}/whole.ll", Goal.Folder),
              Output = formatted("{}/reduced.ll", Goal.Folder),
              GoalPath = formatted("{}/goal", Goal.Folder);
  if (Error Failure = joinErrors(
          joinErrors(writeOutput(Input, IR), writeOutput(Output, IR)),
          writeOutput(GoalPath, packed(Goal)))) {
    Notes.push_back(toString(std::move(Failure)));
    return IR;
  }
  auto GoesOn = [&] {
    if (auto Now = expectedToOptional(Source::read(Output)))
      Limits.Meter.show(
          formatted("reducing the IR: {} lines", Now->text().count('\n')));
    // The rest of the time is for the MIR.
    return Limits.lasts(IsTheTest ? 1 : 0.5);
  };
  std::vector<std::string> Words{llvmProgram("llvm-reduce"),
                                 Input,
                                 "-o",
                                 Output,
                                 formatted("-j={}", Limits.Jobs),
                                 "--test",
                                 ownProgram(),
                                 "--test-arg=reduce",
                                 "--test-arg=--probe=" + GoalPath};
  if (!IsTheTest)
    Words.insert(Words.end(), {"--max-pass-iterations=1", OnlyRemoving});
  ProgramResult Run = runProgram(Words, 0, GoesOn);
  if (Run.Status && !Run.WasStopped)
    Notes.push_back("llvm-reduce did not finish, so the IR may be larger than "
                    "it need be: " +
                    reasonIn(Run));
  // If it was stopped, the file may be half written.
  auto Reduced = expectedToOptional(Source::read(Output));
  return Reduced && showsFault(Reduced->text(), Goal) ? Reduced->text().str()
                                                      : IR;
}

bool probe(StringRef GoalPath, StringRef CandidatePath) {
  dieWith(getppid());
  auto Goal = expectedToOptional(Source::read(GoalPath));
  auto IR = expectedToOptional(Source::read(CandidatePath));
  auto Read = expectedToOptional(unpacked<IRGoal>(Goal ? Goal->text() : ""));
  return Read && IR && showsFault(IR->text(), *Read);
}

} // namespace mirfix
