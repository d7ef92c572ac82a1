#include "blame/Pipeline.h"

#include "support/Compat.h"
#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/LinkAllCodegenComponents.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace mirfix {
namespace {

/// Leaves word of what is running, in case that crashes.
struct WorkerObserver : PassObserver {
  void passWillRun(StringRef Pass, const Function &F) override {
    setActivity("running the pass '" + Pass + "' on '" + F.getName() + "'");
  }
  void passHasRun(const PassEvent &Event) override {
    setActivity("checking '" + Event.MF.getName() + "'");
    Observe(Event);
  }
  void functionIsFreed(const Function &F) override {
    if (Forget)
      Forget(F);
  }

  function_ref<void(const PassEvent &)> Observe;
  function_ref<void(const Function &)> Forget;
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

} // namespace

Expected<unsigned> runPipeline(StringRef Input, StringRef Path,
                               const TargetSpec &Flags, char OptLevel,
                               function_ref<void(const PassEvent &)> Observe,
                               function_ref<void(const Function &)> Forget,
                               SMDiagnostic *Syntax) {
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
  if (Syntax)
    *Syntax = Complaint;
  if (!M)
    return failure("this is neither LLVM IR nor a log with machine code: {}",
                   Complaint.getMessage());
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
  unsigned NumFunctions = 0;
  for (Function &F : *M) {
    if (Error Unknown = applyTarget(Spec, *TM, F))
      return Unknown;
    NumFunctions += !F.isDeclarationForLinker();
  }
  WorkerObserver Observer;
  Observer.Observe = Observe;
  Observer.Forget = Forget;
  legacy::PassManager Passes;
  if (!addCodeGen(Passes, *TM, CodeGenStage::BeforePrinter))
    return failure("the target has no instruction selector");
  Passes.add(createFreeMachineFunctionPass());
  // LLVM 19 takes only an immutable pass that is registered.
  static const PassInfo Info("mirfix", "", &PassHook::ID, nullptr,
                             /*isCFGOnly=*/false, /*is_analysis=*/true);
  if (!Pass::lookupPassInfo(&PassHook::ID))
    PassRegistry::getPassRegistry()->registerPass(Info);
  Passes.add(new PassHook(Observer));
  Passes.run(*M);
  return NumFunctions;
}

} // namespace mirfix
