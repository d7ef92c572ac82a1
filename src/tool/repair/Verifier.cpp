#include "repair/Verifier.h"

#include "check/Checker.h"
#include "log/Log.h"
#include "system/Workers.h"

#include "llvm/CodeGen/MIRParser/MIRParser.h"

using namespace llvm;

namespace mirfix {

constexpr size_t MaxBlocksTimesRegisters = 1'000'000;

/// LLVM's parser hangs on some names that its printer writes.
constexpr unsigned MinSeconds = 5, MinBytesPerSecond = 100'000;

/// A worker is too dear for one function, and repeats its answers after each.
constexpr size_t MaxPerWorker = 256;

bool isTooLargeToVerify(const MachineFunction &MF) {
  return size_t(MF.size()) * MF.getRegInfo().getNumVirtRegs() >
         MaxBlocksTimesRegisters;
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
  for (const Complaint &Said : complaintsIn(Output))
    ++Counts[Said.Message];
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
      return formatted("LLVM's verifier then says '{}'", Each.first());
  return {};
}

std::vector<std::string> newComplaints(Loader &Functions,
                                       ArrayRef<Rewrite> Rewrites) {
  std::vector<std::string> All;
  while (All.size() != Rewrites.size()) {
    setActivity("running LLVM's verifier on the repairs");
    // It crashes on some malformed code that is no concern of liveness.
    auto Ended = runWorker([&] {
      std::vector<std::string> Answers;
      for (const Rewrite &Each :
           Rewrites.drop_front(All.size()).take_front(MaxPerWorker)) {
        checkpoint(Answers);
        Answers.push_back(newComplaint(Functions, Each));
      }
      return Answers;
    });
    append_range(All, Ended.Value);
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
        if (const auto *Parsing = dyn_cast<DiagnosticInfoMIRParser>(Said);
            Parsing && Said->getSeverity() == DS_Error && First.empty())
          First = formatted(
              "{}, in '{}'", Parsing->getDiagnostic().getMessage(),
              Parsing->getDiagnostic().getLineContents().trim().take_front(
                  120));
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
  auto Ended = runWorker(
      [&] {
        dup2(fileno(Log.get()), STDERR_FILENO);
        return parseAsLlc(Text, Target);
      },
      MinSeconds + Text.size() / MinBytesPerSecond);
  if (Ended.Failure.empty())
    return {Ended.Value, {}, {}};
  auto Printed = MemoryBuffer::getOpenFile(fileno(Log.get()), "", -1);
  auto Said = complaintsIn(Printed ? (*Printed)->getBuffer() : "");
  if (Said.empty())
    return {{}, {}, Ended.Failure};
  return {Said[0].Message.str(), Said[0].Function.str(), {}};
}

static bool isAboutLiveness(StringRef Message) {
  for (StringRef Words : {"undef", "kill", "live", "without a def", "dominate",
                          "PHI", "successor", "register defs"})
    if (Message.contains_insensitive(Words))
      return true;
  return false;
}

/// Whether a finding in the function is about the same block and register.
static bool covers(const Finding &Found, const Complaint &Said,
                   const LoadedFunction &Loaded, Loader &Functions) {
  auto IsThere = [&](Site Where) {
    return Where.Block < Loaded.Origin.BlockIds.size() &&
           Loaded.Origin.BlockIds[Where.Block] == Said.Block;
  };
  const TargetRegisterInfo &TRI = *Loaded.MF->getSubtarget().getRegisterInfo();
  auto IsNamed = [&](StringRef Name) {
    Register Reg = Functions.physicalRegister(Said.Register),
             Other = Functions.physicalRegister(Name);
    return Reg && Other ? TRI.regsOverlap(Reg, Other)
                        : Name.split('.').first == Said.Register;
  };
  return Found.Level == Severity::Error && isAboutLiveness(Said.Message) &&
         (!Said.Block || IsThere(Found.Where) ||
          any_of(Found.Reads, IsThere)) &&
         (Said.Register.empty() ||
          any_of(split(Found.Register, ", "), IsNamed));
}

static Diagnostic quote(const Source &Log, const Complaint &Said) {
  Diagnostic Quote;
  Quote.Rule = "verifier";
  Quote.Function = Said.Function;
  Quote.Block = Said.Block.value_or(0);
  Quote.Register = Said.Register;
  Quote.Message = formatted("LLVM's verifier says '{}'", Said.Message);
  Quote.Where = Log.locate(Said.Message);
  if (!Said.Instruction.empty())
    Quote.Notes.push_back(
        {Log.locate(Said.Instruction), "of this instruction"});
  Quote.RepairSummary = "mirfix has no finding of its own for this";
  // A baseline keeps the message where it would keep an instruction.
  auto [First, Rest] = Said.Message.split(' ');
  Quote.Key = {Quote.Rule,
               Quote.Register.starts_with('%') ? "%" : Quote.Register,
               First.str()};
  Quote.Operands = Rest;
  return Quote;
}

void quoteComplaints(InputFile &Log, const CheckOptions &Rules,
                     FileReport &Report) {
  for (const Complaint &Said : Log.Docs.StrayComplaints)
    Report.Findings.push_back(quote(Log.Text, Said));
  for (const FunctionDocument &Dump : Log.Docs.Functions) {
    if (Dump.Complaints.empty())
      continue;
    LoadedFunction Loaded = Log.Functions->load(Dump);
    std::vector<Finding> Findings;
    if (Loaded.MF && Loaded.MF->getRegInfo().tracksLiveness()) {
      Analyses Facts(*Loaded.MF, Loaded.Origin);
      Findings = Checker(RuleOptions{Rules}).run(Facts).Findings;
    }
    for (const Complaint &Said : Dump.Complaints)
      if (none_of(Findings, [&](const Finding &Found) {
            return covers(Found, Said, Loaded, *Log.Functions);
          }))
        Report.Findings.push_back(quote(Log.Text, Said));
  }
}

} // namespace mirfix
