#include "Referee.h"

#include "Shell.h"

#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirfix::test {

static TargetSpec specFor(const std::string &Triple) {
  TargetSpec Spec;
  Spec.Triple = Triple;
  return Spec;
}

StockFunction::StockFunction(const std::string &Triple,
                             const std::string &Text) {
  static std::map<std::string, std::unique_ptr<TargetMachine>> Machines;
  std::unique_ptr<TargetMachine> &TM = Machines[Triple];
  if (!TM)
    TM = cantFail(createTargetMachine(specFor(Triple)));

  // The parser would run the verifier and abort, unless selection has failed.
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  std::string Parsed = replaced(Text, "\nbody:", "\nfailedISel: true\nbody:");
  // It would also refuse a false claim of SSA form.
  bool ClaimsSSA = StringRef(Text).contains("isSSA: true");
  if (ClaimsSSA)
    Parsed = replaced(Parsed, "isSSA: true", "isSSA: false");
  auto Parser =
      createMIRParser(MemoryBuffer::getMemBufferCopy(Parsed), Context);
  Module = Parser->parseIRModule([&](StringRef, StringRef) {
    return TM->createDataLayout().getStringRepresentation();
  });
  MMI = std::make_unique<MachineModuleInfo>(TM.get());
  if (!Module || Parser->parseMachineFunctions(*Module, *MMI))
    return;
  MF = MMI->getMachineFunction(*Module->getFunction("f"));
  MF->getProperties().resetFailedISel();
  if (ClaimsSSA)
    MF->getProperties().setIsSSA();
}

std::set<std::string> StockFunction::complaints() const {
  std::string Output;
  raw_string_ostream Stream(Output);
  MF->verify(static_cast<Pass *>(nullptr), nullptr, &Stream,
             /*AbortOnError=*/false);
  std::set<std::string> Found;
  for (StringRef Rest = Output;
       !(Rest = Rest.split("*** Bad machine code: ").second).empty();)
    Found.insert(Rest.split(" ***").first.str());
  return Found;
}

/// Every complaint that is not listed here counts as one about liveness.
constexpr StringLiteral NotLiveness[] = {
    // An edge that is never taken keeps more alive, and hides nothing.
    "MBB has unexpected successors",
    // It makes an instruction wrong, and every read still gets its value.
    "Illegal physical register for instruction",
};

std::set<std::string> StockFunction::livenessComplaints() const {
  std::set<std::string> Found = complaints();
  std::erase_if(Found, [](StringRef Complaint) {
    return any_of(NotLiveness, [&](StringRef Start) {
      return Complaint.starts_with(Start);
    });
  });
  return Found;
}

std::map<std::pair<unsigned, unsigned>, std::set<int>>
StockFunction::reachingDefs() const {
  constexpr int Caller = -1;
  using State = std::map<unsigned, std::set<int>>;
  const TargetRegisterInfo &TRI = *MF->getSubtarget().getRegisterInfo();
  auto UnitsOf = [&](Register Reg) {
    SmallVector<unsigned> Result;
    if (Reg.isPhysical())
      for (MCRegUnit Unit : TRI.regunits(Reg))
        Result.push_back(static_cast<unsigned>(Unit));
    return Result;
  };

  std::vector<State> In(MF->size());
  for (auto [Reg, Copy] : MF->getRegInfo().liveins())
    for (unsigned Unit : UnitsOf(Reg))
      In[0][Unit] = {Caller};
  std::map<std::pair<unsigned, unsigned>, std::set<int>> Reads;
  for (unsigned Round = 0; Round <= MF->size(); ++Round) {
    int Number = 0;
    for (const MachineBasicBlock &MBB : *MF) {
      State Now = In[MBB.getNumber()];
      for (const MachineInstr &MI : MBB.instrs()) {
        if (MI.isBundle())
          continue;
        Number += !MI.isImplicitDef();
        for (const MachineOperand &MO : MI.all_uses())
          if (!MO.isImplicit() || MI.isCall() || MI.isReturn())
            for (unsigned Unit : UnitsOf(MO.getReg()))
              Reads[{Number, Unit}] = Now[Unit];
        for (const MachineOperand &MO : MI.operands()) {
          if (MO.isRegMask())
            std::erase_if(Now, [&](const auto &Each) {
              return MO.clobbersPhysReg(*MCRegUnitRootIterator(
                  static_cast<MCRegUnit>(Each.first), &TRI));
            });
          if (!MO.isReg() || !MO.isDef())
            continue;
          // An added super-register keeps what it also reads, and voids the
          // rest.
          bool IsAdded = MO.isImplicit() && MI.getNumExplicitDefs();
          for (unsigned Unit : UnitsOf(MO.getReg())) {
            bool Voids = IsAdded && !MI.readsRegister(MO.getReg(), nullptr) &&
                         !Now[Unit].contains(Number);
            if (MI.isImplicitDef() || Voids)
              Now[Unit].clear();
            else if (!IsAdded)
              Now[Unit] = {Number};
          }
        }
      }
      for (const MachineBasicBlock *Succ : MBB.successors())
        for (const auto &[Unit, Defs] : Now)
          In[Succ->getNumber()][Unit].insert(Defs.begin(), Defs.end());
    }
  }
  return Reads;
}

FileResult repair(const std::string &Triple, const std::string &Text,
                  CheckOptions Rules) {
  FileOptions Options;
  Options.Target = specFor(Triple);
  Options.Rules = std::move(Rules);
  Options.Makes = FileOptions::RepairedText;
  return processFile(Source("test.mir", Text), "test.mir", Options);
}

size_t countErrors(const FileReport &Report) {
  return count_if(Report.Findings, [](const Diagnostic &Each) {
    return Each.Level == Severity::Error;
  });
}

unsigned setting(const char *Name, unsigned Default) {
  const char *Text = std::getenv(Name);
  return Text ? std::stoul(Text) : Default;
}

} // namespace mirfix::test
