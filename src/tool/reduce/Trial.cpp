#include "reduce/Trial.h"

#include "blame/Explain.h"
#include "ir/IRExcerpt.h"
#include "log/Log.h"
#include "mir/Readable.h"
#include "reduce/Case.h"
#include "repair/FileJob.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Programs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"

#include <unistd.h>

using namespace llvm;

namespace mirfix {
namespace {

/// The live-ins of the entry blocks.
std::vector<std::string> argumentsIn(StringRef MIR) {
  std::vector<std::string> Names;
  Outline Case(MIR);
  for (const FunctionOutline &Function : Case.Functions)
    for (const BlockText &Entry : ArrayRef(Function.Blocks).take_front())
      for (const Statement &Line : Entry.Statements)
        if (Line.Kind == Statement::LiveIns)
          Names.insert(Names.end(), Line.Items.begin(), Line.Items.end());
  return Names;
}

std::vector<std::string> errorsOf(const FileReport &Report) {
  std::vector<std::string> Errors;
  for (const Diagnostic &Each : Report.Findings)
    if (Each.isOpenError())
      Errors.push_back(
          formatted("{} {} {}", Each.Rule, Each.Key.Register, Each.Key.Opcode));
  return Errors;
}

/// Numbers change as a case shrinks, and addresses with each run.
std::string withoutNumbers(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    Result += Text.take_until(isDigit);
    Text = Text.drop_until(isDigit);
    Text = Text.consume_front("0x") ? Text.drop_while(isHexDigit)
                                    : Text.drop_while(isDigit);
  }
  return Result;
}

/// What tells one death from another with the same words, or with none.
std::string signatureOf(StringRef Printed, const Crash &Said) {
  constexpr unsigned NumFrames = 12;
  std::string Signature = formatted("{} {}", Said.Pass, Said.Function);
  if (std::vector<Complaint> All = complaintsIn(Printed); !All.empty())
    Signature += All[0].Message;
  StringRef Stack = Printed.split("without symbol names").second;
  for (unsigned Frame = 0; Said.Reason.empty() && Frame != NumFrames; ++Frame)
    Signature += withoutNumbers(takeLine(Stack));
  return Signature;
}

/// One run of a trial, in a worker.
class Attempt {
public:
  /// Calls a step on \p Code in a worker.
  template <typename T>
  static Expected<T> run(Expected<T> (Attempt::*Step)(), const Trial &Plan,
                         ArrayRef<std::string> Options, StringRef Code) {
    return isolated<T>(3 * Plan.Seconds, [&]() -> Expected<T> {
      Expected<LlcOptions> Read = adoptOptions(Options);
      if (!Read)
        return Read.takeError();
      Attempt Run(Plan, Options);
      Run.Checking = {Plan.Goal.Rules, Read->Target, {}};
      if (Error Failure = writeOutput(Run.Input, Code))
        return Failure;
      return (Run.*Step)();
    });
  }

  Attempt(const Trial &Plan, ArrayRef<std::string> Options)
      : Plan(Plan), Options(Options),
        Input(formatted("{}/{}.{}", Plan.Folder, getpid(),
                        Plan.Kind == CaseKind::IR ? "ll" : "mir")) {}
  Attempt(const Attempt &) = delete;
  ~Attempt() {
    for (StringRef Suffix : {"", ".before", ".after"})
      std::ignore = sys::fs::remove(Input + Suffix);
  }

  Expected<Evidence> showPassFault() {
    std::string Before = Input;
    if (Plan.runsEarlierPasses())
      if (Error Failure =
              compile({Plan.Goal.Pass.StopBefore}, ".before").moveInto(Before))
        return Failure;
    FileReport Earlier = check(Before).Report;
    if (any_of(Earlier.Findings, [&](const Diagnostic &Found) {
          return Plan.Goal.matches(Found) ||
                 (Plan.Kind == CaseKind::PassInput && Found.isOpenError());
        }))
      return failure("the code has errors before the pass");
    // There is no machine code before instruction selection.
    bool HasBefore = Earlier.Checked && Earlier.Problems.empty();
    if (Plan.Kind == CaseKind::PassInput &&
        (!HasBefore || !Earlier.Skipped.empty()))
      return failure("there is no machine code to check before the pass");

    Expected<std::string> After = compile({Plan.passOption()}, ".after");
    if (!After)
      return After.takeError();
    Checking.Before = HasBefore ? Before : "";
    Expected<Evidence> Seen = findFault(*After);
    if (!Seen)
      return Seen;
    addRepair(*Seen, *After);
    if (!Seen->Repaired.empty()) {
      Seen->Defects.clear();
      return Seen;
    }
    // A pass may take a register for its own if no caller passes a value in it.
    Seen->Defects = argumentsIn(cantFail(Source::read(Input)).text());
    Seen->Defects.emplace_back("no repair");
    return Seen;
  }

  Expected<Evidence> showCrash() {
    const Symptom &Goal = Plan.Goal;
    ProgramResult Run = llc({Plan.passOption()}, ".after");
    Crash Said = crashIn(Run.Printed).value_or(Crash());
    Evidence Seen;
    Seen.Found = crashFinding({}, Goal.Function, Goal.Pass, Said.Reason);
    Seen.Found.Message =
        describeCrash(Said.Reason.empty() ? Goal.FatalError : Said.Reason);
    Seen.Found.Key.Opcode = signatureOf(Run.Printed, Said);
    bool DiesAlike =
        Goal.FatalError.empty()
            ? Run.Status < 0 && Said.Reason.empty()
            : Run.Status && StringRef(withoutNumbers(Run.Printed))
                                .contains(withoutNumbers(Goal.FatalError));
    if (!DiesAlike || Run.WasStopped || !Goal.matches(Seen.Found))
      return failure("llc does not die in the same way");
    if (Plan.Kind == CaseKind::IR)
      return Seen;
    // A pass is free to die of broken input.
    FileReport Report = check(Input).Report;
    Seen.Defects = errorsOf(Report);
    if (!Report.Skipped.empty() || !Report.Problems.empty())
      Seen.Defects.emplace_back("not checked");
    return Seen;
  }

  Expected<Evidence> showFaultOfMIR() {
    Expected<Evidence> Seen = findFault(Input);
    if (!Seen)
      return Seen;
    // mirfix reads more than llc does, and a bug report is for llc.
    ProgramResult Run = llc({"-run-pass=none"}, ".after");
    std::vector<Complaint> Complaints = complaintsIn(Run.Printed);
    for (const Complaint &Said : Complaints)
      Seen->Defects.push_back(Said.Message.str());
    if (Run.Status && Complaints.empty())
      Seen->Defects.emplace_back("llc cannot read it");
    return Seen;
  }

  Expected<std::string> inputOfPass() {
    Expected<std::string> Before =
        compile({Plan.Goal.Pass.StopBefore, "-simplify-mir"}, ".before");
    if (!Before)
      return Before;
    Checking.Makes = FileOptions::RepairedText;
    std::string MIR = check(*Before).Output;
    auto TM =
        createTargetMachine(chooseTarget(Checking.Target, {}, tripleOf(MIR)));
    if (!TM)
      return TM.takeError();
    return makeReadable(MIR, **TM);
  }

private:
  ProgramResult llc(ArrayRef<std::string> More, StringRef Suffix) const {
    std::vector<std::string> Words{llvmProgram("llc"), Input, "-o",
                                   Input + Suffix.str()};
    append_range(Words, Options);
    append_range(Words, More);
    std::erase(Words, "");
    return runProgram(Words, Plan.Seconds);
  }

  /// Returns the name of llc's output.
  Expected<std::string> compile(ArrayRef<std::string> More,
                                StringRef Suffix) const {
    if (ProgramResult Run = llc(More, Suffix); Run.Status)
      return failure("llc {} fails: {}", More[0], reasonIn(Run));
    return Input + Suffix.str();
  }

  FileResult check(StringRef Path) const {
    return processFile(Source::read(Path), Path, Checking);
  }

  Expected<Evidence> findFault(StringRef Path) const {
    FileReport Report = check(Path).Report;
    if (!Report.Problems.empty())
      return failure("{}", Report.Problems[0].Message);
    Evidence Seen;
    Seen.HasBefore = !Checking.Before.empty();
    Seen.Defects = errorsOf(Report);
    for (const Diagnostic &Each : reverse(Report.Findings))
      if (Plan.Goal.matches(Each))
        Seen.Found = Each;
    if (Seen.Found.Rule.empty())
      return failure("the fault does not show");
    return Seen;
  }

  void addRepair(Evidence &Seen, StringRef Path) {
    Checking.Makes = FileOptions::RepairedText;
    FileResult Repair = check(Path);
    if (!Seen.Found.isOpenError() ||
        any_of(Repair.Report.Findings, std::mem_fn(&Diagnostic::isOpenError)))
      return;
    Seen.Output = cantFail(Source::read(Path)).text();
    Seen.Repaired = std::move(Repair.Output);
  }

  const Trial &Plan;
  std::vector<std::string> Options;
  std::string Input;
  FileOptions Checking;
};

} // namespace

bool Symptom::matches(const Diagnostic &Found) const {
  return Found.Function == Function &&
         (Found.Key == Key || Key == Identity{Found.Rule, {}, {}});
}

Expected<LlcOptions> adoptOptions(ArrayRef<std::string> Words) {
  LlcOptions Read = readLlcOptions(Words);
  if (Error Refused = setLLVMOptions(Read.Others, Read.Target))
    return Refused;
  return Read;
}

std::string Trial::passOption() const {
  return runsEarlierPasses() ? Goal.Pass.StopAfter
                             : "-run-pass=" + Goal.Pass.argument();
}

Expected<Evidence> Trial::run(StringRef Case) const {
  return Attempt::run(Kind == CaseKind::Faulty ? &Attempt::showFaultOfMIR
                      : Goal.isCrash()         ? &Attempt::showCrash
                                               : &Attempt::showPassFault,
                      *this, optionsOf(Case), codeOf(Case));
}

Expected<std::string> Trial::inputOfPass(ArrayRef<std::string> Options,
                                         StringRef IR) const {
  return Attempt::run(&Attempt::inputOfPass,
                      {Goal, CaseKind::IR, Folder, Seconds}, Options, IR);
}

} // namespace mirfix
