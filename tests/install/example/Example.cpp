// Builds a function as a back end does, and asks mirfix what is wrong with it.

#include "mirfix/Check.h"
#include "mirfix/targets/Blackfin.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static void require(bool Holds, const char *What) {
  if (!Holds)
    reportFatalUsageError(Twine("expected ") + What);
}

/// A back end has enumerators for this; Blackfin's are not installed.
static MCRegister findRegister(const MachineFunction &MF, StringRef Name) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  for (unsigned Reg = 1; Reg != TRI.getNumRegs(); ++Reg)
    if (Name == TRI.getName(Reg))
      return Reg;
  reportFatalUsageError("no register " + Name);
}

/// Copies $r0 twice, and returns the first copy, which wrongly kills it.
static MachineInstr &buildBody(MachineFunction &MF) {
  MachineBasicBlock *Block = MF.CreateMachineBasicBlock();
  MF.push_back(Block);
  MCRegister R0 = findRegister(MF, "R0");
  Block->addLiveIn(R0);
  const MCInstrDesc &Copy =
      MF.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY);
  BuildMI(Block, DebugLoc(), Copy, findRegister(MF, "R1"))
      .addReg(R0, RegState::Kill);
  BuildMI(Block, DebugLoc(), Copy, findRegister(MF, "R2")).addReg(R0);
  MF.getRegInfo().freezeReservedRegs();
  return Block->front();
}

int main() {
  mirfix::registerBlackfinTarget();
  Triple TT("bfin");
  std::string Error;
  const Target *Blackfin = TargetRegistry::lookupTarget("bfin", TT, Error);
  require(Blackfin, "the target in this program's own registry");
  std::unique_ptr<TargetMachine> TM(
      Blackfin->createTargetMachine(TT, "", "", {}, std::nullopt));

  LLVMContext Context;
  Module M("example", Context);
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
      Function::ExternalLinkage, "f", M);
  MachineModuleInfo MMI(TM.get());
  MachineFunction &MF = MMI.getOrCreateMachineFunction(*F);
  MachineInstr &Culprit = buildBody(MF);

  std::vector<mirfix::Finding> Findings = mirfix::checkFunction(MF);
  for (const mirfix::Finding &Found : Findings)
    outs() << Found.Message << " [" << Found.Rule << "]\n";
  require(Findings.size() == 1, "one finding");
  const mirfix::Finding &Found = Findings.front();
  require(Found.Rule == "early-kill" && Found.Register == "$r0",
          "an early kill of $r0");
  require(mirfix::instructionAt(MF, Found.Where) == &Culprit,
          "the finding at the first copy");

  Culprit.getOperand(Found.Where.Operand).setIsKill(false);
  require(mirfix::checkFunction(MF).empty(), "no finding without the flag");
}
