#include "repair/Verifier.h"

#include "support/Compat.h"
#include "support/Format.h"
#include "system/Archive.h"
#include "system/Workers.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

#include <unistd.h>

using namespace llvm;

namespace mirfix {

constexpr size_t MostBlocksTimesRegisters = 1'000'000;

/// LLVM's parser hangs on some names that its printer writes.
constexpr unsigned LeastSeconds = 5, LeastBytesPerSecond = 100'000;

/// A worker is too dear for one function, and repeats its answers after each.
constexpr size_t MostPerWorker = 256;

bool isTooLargeToVerify(const MachineFunction &MF) {
  return size_t(MF.size()) * MF.getRegInfo().getNumVirtRegs() >
         MostBlocksTimesRegisters;
}

bool canVerify(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Index = 0; Index != MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    if (!MRI.reg_empty(Reg) && !MRI.getRegClassOrNull(Reg))
      return false;
  }
  return !isTooLargeToVerify(MF);
}

static StringMap<unsigned> countComplaints(Loader &Functions, StringRef Text) {
  StringMap<unsigned> Counts;
  LoadedFunction Loaded = Functions.load({Text, /*Closed=*/true, {}, {}});
  std::string Output = Loaded.MF ? compat::verifierOutput(*Loaded.MF) : "";
  for (StringRef Rest = Output;
       !(Rest = Rest.split("*** Bad machine code: ").second).empty();)
    ++Counts[Rest.split(" ***").first];
  return Counts;
}

/// LLVM rejects some of llc's own output, so only what is new counts.
static std::string newComplaint(Loader &Functions, const Rewrite &Change) {
  StringMap<unsigned> After = countComplaints(Functions, Change.After);
  if (After.empty())
    return {};
  StringMap<unsigned> Before = countComplaints(Functions, Change.Before);
  for (const auto &Each : After)
    if (Each.second > Before.lookup(Each.first()))
      return Each.first().str();
  return {};
}

std::vector<std::string> newComplaints(Loader &Functions,
                                       ArrayRef<Rewrite> Rewrites) {
  std::vector<std::string> All;
  while (All.size() != Rewrites.size()) {
    setActivity("running LLVM's verifier on the repairs");
    // It crashes on some malformed code that is no concern of liveness.
    WorkerResult Ended = runWorker([&] {
      std::string Answers;
      for (const Rewrite &Each :
           Rewrites.drop_front(All.size()).take_front(MostPerWorker)) {
        checkpoint(Answers);
        Answers += packed(newComplaint(Functions, Each));
      }
      return Answers;
    });
    for (StringRef Answers = Ended.Value; !Answers.empty();)
      unpack(Answers, All.emplace_back());
    // The next worker starts after the function that ended this one.
    if (!Ended.Failure.empty() && All.size() != Rewrites.size())
      All.emplace_back();
  }
  return All;
}

/// Returns the parser's complaint. The verifier prints its own, and aborts.
static std::string parseAsLlc(StringRef Text, const TargetSpec &Target) {
  std::string Complaint;
  LLVMContext Context;
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Said, void *Into) {
        auto &First = *static_cast<std::string *>(Into);
        if (const auto *Own = dyn_cast<DiagnosticInfoMIRParser>(Said);
            Own && Said->getSeverity() == DS_Error && First.empty())
          First = formatted(
              "{}, in '{}'", Own->getDiagnostic().getMessage(),
              Own->getDiagnostic().getLineContents().trim().take_front(120));
      },
      &Complaint);
  std::unique_ptr<TargetMachine> TM = cantFail(createTargetMachine(Target));
  auto Parser = createMIRParser(
      MemoryBuffer::getMemBufferCopy(Text), Context,
      [&](Function &F) { consumeError(applyTarget(Target, *TM, F)); });
  std::unique_ptr<Module> M = Parser->parseIRModule([&](StringRef, StringRef) {
    return TM->createDataLayout().getStringRepresentation();
  });
  if (!M)
    return Complaint;
  M->setTargetTriple(compat::triple(TM->getTargetTriple()));
  for (Function &F : *M)
    consumeError(applyTarget(Target, *TM, F));
  MachineModuleInfo Machine(&compat::codeGen(*TM));
  Parser->parseMachineFunctions(*M, Machine);
  returnEarly(Complaint);
}

LlcAnswer readAsLlc(StringRef Text, const TargetSpec &Target) {
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> Log(std::tmpfile(),
                                                       std::fclose);
  if (!Log)
    return {{}, {}, "could not start without a temporary file"};
  WorkerResult Ended = runWorker(
      [&] {
        dup2(fileno(Log.get()), STDERR_FILENO);
        return parseAsLlc(Text, Target);
      },
      LeastSeconds + Text.size() / LeastBytesPerSecond);
  if (Ended.Failure.empty())
    return {Ended.Value, {}, {}};
  auto Printed = MemoryBuffer::getOpenFile(fileno(Log.get()), "", -1);
  StringRef Said =
      Printed ? (*Printed)->getBuffer().split("*** Bad machine code: ").second
              : "";
  if (Said.empty())
    return {{}, {}, Ended.Failure};
  return {Said.split(" ***").first.str(),
          Said.split("- function:").second.split('\n').first.trim().str(),
          {}};
}

} // namespace mirfix
