#include "blame/Pipeline.h"

#include "ir/IRSlice.h"
#include "llc/CodeGen.h"
#include "support/Compat.h"
#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/LinkAllCodegenComponents.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirfix {
namespace {

struct Watch {
  function_ref<void(const PipelinePoint &)> Observe;
  std::vector<MachinePass> Passes;
  unsigned NumFunctions = 0;
};

class ObserverPass : public MachineFunctionPass {
public:
  static inline char ID = 0;

  ObserverPass(Watch &Shared, unsigned After)
      : MachineFunctionPass(ID), Shared(Shared), After(After) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    setActivity("checking '" + MF.getName() + "'");
    if (!MF.empty() &&
        !MF.getProperties().hasProperty(compat::Property::FailedISel))
      Shared.Observe({MF, getAnalysis<MachineModuleInfoWrapperPass>().getMMI(),
                      Shared.Passes, After, Shared.NumFunctions});
    return false;
  }

private:
  Watch &Shared;
  unsigned After;
};

/// Leaves word of the pass that comes next, in case that one crashes.
class HeraldPass : public FunctionPass {
public:
  static inline char ID = 0;

  explicit HeraldPass(std::string Next)
      : FunctionPass(ID), Next(std::move(Next)) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }

  bool runOnFunction(Function &F) override {
    setActivity("running the pass '" + Next + "' on '" + F.getName() + "'");
    return false;
  }

private:
  std::string Next;
};

class WatchingPassManager : public legacy::PassManager {
public:
  explicit WatchingPassManager(Watch &Shared) : Shared(Shared) {}

  void add(Pass *P) override {
    if (P->getAsImmutablePass() ||
        (P->getPassKind() != PT_Function && P->getPassKind() != PT_Module))
      return PassManager::add(P);

    // All this comes first, because add() may delete the pass.
    MachinePass Named{P->getPassName().str(), {}};
    if (const PassInfo *Info = Pass::lookupPassInfo(P->getPassID())) {
      unsigned Earlier = Runs[Info->getPassArgument()]++;
      Named.Argument = Info->getPassArgument();
      if (Earlier)
        Named.Argument += formatted(",{}", Earlier);
    }
    AnalysisUsage Usage;
    P->getAnalysisUsage(Usage);
    bool IsMachinePass =
        is_contained(Usage.getRequiredSet(), &MachineModuleInfoWrapperPass::ID);

    PassManager::add(
        new HeraldPass(Named.Argument.empty() ? Named.Title : Named.Argument));
    PassManager::add(P);
    if (!IsMachinePass)
      return;
    PassManager::add(new ObserverPass(Shared, Shared.Passes.size()));
    Shared.Passes.push_back(std::move(Named));
  }

private:
  Watch &Shared;
  StringMap<unsigned> Runs;
};

void onDiagnostic(const DiagnosticInfo *Diagnostic, void *) {
  if (Diagnostic->getSeverity() != DS_Error)
    return;
  std::string Text;
  raw_string_ostream Stream(Text);
  DiagnosticPrinterRawOStream Printer(Stream);
  Diagnostic->print(Printer);
  report_fatal_error(Twine(Text));
}

Error compile(Module &M, TargetMachine &TM, Watch &Shared) {
  WatchingPassManager Passes(Shared);
  if (!addCodeGen(Passes, TM, CodeGenStage::BeforePrinter))
    return failure("the target has no instruction selector");
  Passes.PassManager::add(createFreeMachineFunctionPass());
  Passes.run(M);
  return Error::success();
}

} // namespace

Expected<unsigned>
runPipeline(StringRef Input, StringRef Path, const TargetSpec &Flags,
            char OptLevel, function_ref<void(const PipelinePoint &)> Observe) {
  setActivity("reading the IR");
  LLVMContext Context;
  Context.setDiagnosticHandlerCallBack(onDiagnostic);

  // The layout decides alignments while the IR is parsed.
  TargetSpec Spec;
  std::unique_ptr<TargetMachine> TM;
  std::string NoTarget;
  auto Layout = [&](StringRef Triple, StringRef) -> std::optional<std::string> {
    Spec = chooseTarget(Flags, {}, Triple);
    if (Error Failure = createTargetMachine(Spec, OptLevel).moveInto(TM)) {
      NoTarget = toString(std::move(Failure));
      return std::nullopt;
    }
    return TM->createDataLayout().getStringRepresentation();
  };
  SMDiagnostic Complaint;
  std::unique_ptr<Module> M = parseIR(MemoryBufferRef(Input, Path), Complaint,
                                      Context, ParserCallbacks(Layout));
  if (!M)
    return make_error<IRError>(Complaint.getLineNo(),
                               Complaint.getColumnNo() + 1,
                               "this is neither LLVM IR nor a log with machine "
                               "code: " +
                                   Complaint.getMessage().str());
  if (!TM)
    return failure("{}", NoTarget);
  if (TM->getTargetTriple().getArch() == Triple::UnknownArch)
    return failure("'{}' only describes a machine, and cannot compile IR",
                   TM->getTargetTriple().str());
  std::string Invalid;
  if (raw_string_ostream Stream(Invalid); verifyModule(*M, &Stream))
    return failure("the IR is not valid: {}",
                   StringRef(Invalid).split('\n').first);

  M->setTargetTriple(compat::triple(TM->getTargetTriple()));
  if (auto Model = M->getCodeModel(); Model && !codegen::getExplicitCodeModel())
    TM->setCodeModel(*Model);
  if (auto Threshold = codegen::getExplicitLargeDataThreshold())
    TM->setLargeDataThreshold(*Threshold);
  Watch Shared{Observe, {}, 0};
  for (Function &F : *M) {
    if (Error Unknown = applyTarget(Spec, *TM, F))
      return Unknown;
    Shared.NumFunctions += !F.isDeclarationForLinker();
  }
  if (Error Failure = compile(*M, *TM, Shared))
    return Failure;
  return Shared.NumFunctions;
}

std::string dumpFunction(const PipelinePoint &Point) {
  const Function &F = Point.MF.getFunction();
  std::string IR, Code, Name;
  raw_string_ostream IRStream(IR), CodeStream(Code), NameStream(Name);
  printMIR(IRStream, *F.getParent());
  compat::printMIR(CodeStream, Point.MMI, Point.MF);
  F.printAsOperand(NameStream, /*PrintType=*/false);
  return sliceIR(IR, {Name}, Code) + Code;
}

} // namespace mirfix
