#include "blame/Pipeline.h"

#include "source/InputKind.h"
#include "support/Compat.h"
#include "support/Format.h"
#include "system/Workers.h"

#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/LinkAllCodegenComponents.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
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

void dieOnError(const DiagnosticInfo *Diagnostic, void *) {
  if (Diagnostic->getSeverity() != DS_Error)
    return;
  std::string Text;
  raw_string_ostream Stream(Text);
  DiagnosticPrinterRawOStream Printer(Stream);
  Diagnostic->print(Printer);
  report_fatal_error(Twine(Text));
}

void keepComplaint(const DiagnosticInfo *Diagnostic, void *Complaint) {
  if (const auto *Parsing = dyn_cast<DiagnosticInfoMIRParser>(Diagnostic);
      Parsing && Parsing->getSeverity() == DS_Error)
    *static_cast<SMDiagnostic *>(Complaint) = Parsing->getDiagnostic();
}

/// LLVM would die on these, as if a pass were at fault.
Error checkBounds(const LlcOptions &Llc) {
  registerPasses();
  for (const std::string &Word :
       concat<const std::string>(Llc.Others, ArrayRef(Llc.Stop))) {
    StringRef Name = StringRef(Word).split('=').second.split(',').first;
    if ((Word == Llc.Stop || choosesStart(Word)) && !Name.empty() &&
        !Pass::lookupPassInfo(Name))
      return failure("LLVM {} has no pass '{}'", LLVM_VERSION_MAJOR, Name);
  }
  return Error::success();
}

class Pipeline {
public:
  explicit Pipeline(const LlcOptions &Llc) : Llc(Llc) {}

  Error read(StringRef Input, StringRef Path) {
    setActivity("reading the input");
    Context.setDiagnosticHandlerCallBack(keepComplaint, &Complaint);
    // The layout decides alignments while the IR is parsed.
    std::string NoTarget;
    auto Layout = [&](StringRef Triple,
                      StringRef) -> std::optional<std::string> {
      Spec = chooseTarget(Llc.Target, {}, Triple);
      NoTarget =
          toString(createTargetMachine(Spec, Llc.OptLevel ? Llc.OptLevel : '2')
                       .moveInto(TM));
      if (!TM)
        return std::nullopt;
      return TM->createDataLayout().getStringRepresentation();
    };
    if (classifyInput(Input).Kind == InputKind::MIR) {
      MIR = createMIRParser(
          MemoryBuffer::getMemBufferCopy(Input, Path), Context,
          [this](Function &F) { consumeError(applyTarget(Spec, *TM, F)); });
      M = MIR->parseIRModule(Layout);
    } else {
      M = parseIR(MemoryBufferRef(Input, Path), Complaint, Context,
                  ParserCallbacks(Layout));
    }
    if (!M)
      return failure(
          "{}: {}",
          MIR ? "llc cannot read this MIR"
              : "this is neither LLVM IR nor a log with machine code",
          Complaint.getMessage());
    if (!TM)
      return failure("{}", NoTarget);
    if (TM->getTargetTriple().getArch() == Triple::UnknownArch &&
        Llc.Passes.empty())
      return failure("'{}' only describes a machine, and cannot compile IR",
                     TM->getTargetTriple().str());
    std::string Invalid;
    if (raw_string_ostream Stream(Invalid); verifyModule(*M, &Stream)) {
      Complaint = {Path, SourceMgr::DK_Error,
                   StringRef(Invalid).split('\n').first};
      return failure("the IR is not valid: {}", Complaint.getMessage());
    }
    return Error::success();
  }

  Expected<unsigned> run(PassObserver &Observer) {
    M->setTargetTriple(compat::triple(TM->getTargetTriple()));
    if (auto Model = M->getCodeModel();
        Model && !codegen::getExplicitCodeModel())
      TM->setCodeModel(*Model);
    if (auto Threshold = codegen::getExplicitLargeDataThreshold())
      TM->setLargeDataThreshold(*Threshold);
    for (Function &F : *M)
      if (Error Unknown = applyTarget(Spec, *TM, F))
        return Unknown;
    if (Error Unknown = checkBounds(Llc))
      return Unknown;
    setActivity("setting up the passes");
    legacy::PassManager Passes;
    Expected<MachineModuleInfo *> MMI =
        addCodeGen(Passes, *TM, CodeGenStage::BeforePrinter, Llc.Passes);
    if (!MMI)
      return MMI.takeError();
    setActivity("reading the input");
    if (MIR && MIR->parseMachineFunctions(*M, **MMI))
      return failure("llc cannot read this MIR: {}", Complaint.getMessage());
    Passes.add(createFreeMachineFunctionPass());
    // LLVM 19 takes only an immutable pass that is registered.
    static const PassInfo Info("mirfix", "", &PassHook::ID, nullptr,
                               /*isCFGOnly=*/false, /*is_analysis=*/true);
    if (!Pass::lookupPassInfo(&PassHook::ID))
      PassRegistry::getPassRegistry()->registerPass(Info);
    Passes.add(new PassHook(Observer));
    unsigned NumFunctions = count_if(
        *M, [](const Function &F) { return !F.isDeclarationForLinker(); });
    dieOnErrors(Context);
    Passes.run(*M);
    return NumFunctions;
  }

  SMDiagnostic Complaint;

private:
  const LlcOptions &Llc;
  LLVMContext Context;
  TargetSpec Spec;
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<MIRParser> MIR;
  std::unique_ptr<Module> M;
};

} // namespace

void dieOnErrors(LLVMContext &Context) {
  Context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Context.setDiagnosticHandlerCallBack(dieOnError);
}

Expected<unsigned> runPipeline(StringRef Input, StringRef Path,
                               const LlcOptions &Llc, PassObserver &Observer,
                               SMDiagnostic *Syntax) {
  Pipeline Compiler(Llc);
  Error Unread = Compiler.read(Input, Path);
  Expected<unsigned> Result =
      Unread ? Expected<unsigned>(std::move(Unread)) : Compiler.run(Observer);
  if (Syntax)
    *Syntax = Compiler.Complaint;
  return Result;
}

} // namespace mirfix
