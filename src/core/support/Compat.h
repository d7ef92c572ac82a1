// All that differs between the releases of LLVM, from 19 on.

#pragma once

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#endif

#include <cstdio>
#include <unistd.h>

namespace mirfix::compat {

/// Every release takes these; only the later ones have hasNoPHIs() and such.
using Property = llvm::MachineFunctionProperties::Property;

/// Whether a .mir file may say "isSSA".
constexpr bool HasSSAKey = LLVM_VERSION_MAJOR >= 20;

#if LLVM_VERSION_MAJOR >= 20
inline llvm::TargetMachine &codeGen(llvm::TargetMachine &TM) { return TM; }

/// Makes machine functions, and must outlive them.
class FunctionMaker {
public:
  explicit FunctionMaker(llvm::TargetMachine &TM)
      : TM(TM), MC(TM.getTargetTriple(), TM.getMCAsmInfo(),
                   TM.getMCRegisterInfo(), TM.getMCSubtargetInfo()) {}

  auto make(llvm::Function &F, const llvm::TargetSubtargetInfo &STI) {
    return std::make_unique<llvm::MachineFunction>(F, TM, STI, MC, 0);
  }

private:
  llvm::TargetMachine &TM;
  llvm::MCContext MC;
};

inline bool isArtificial(const llvm::TargetRegisterInfo &TRI,
                         llvm::MCRegister Reg) {
  return TRI.isArtificial(Reg);
}

inline void printMIR(llvm::raw_ostream &OS, const llvm::MachineModuleInfo &MMI,
                     const llvm::MachineFunction &MF) {
  llvm::printMIR(OS, MMI, MF);
}

inline std::string verifierOutput(const llvm::MachineFunction &MF) {
  std::string Output;
  llvm::raw_string_ostream Stream(Output);
  MF.verify(static_cast<llvm::Pass *>(nullptr), nullptr, &Stream,
            /*AbortOnError=*/false);
  return Output;
}
#else
inline llvm::LLVMTargetMachine &codeGen(llvm::TargetMachine &TM) {
  return static_cast<llvm::LLVMTargetMachine &>(TM);
}

class FunctionMaker {
public:
  explicit FunctionMaker(llvm::TargetMachine &TM) : MMI(&codeGen(TM)) {}

  auto make(llvm::Function &F, const llvm::TargetSubtargetInfo &STI) {
    return std::make_unique<llvm::MachineFunction>(F, MMI.getTarget(), STI, 0,
                                                   MMI);
  }

private:
  llvm::MachineModuleInfo MMI;
};

/// The tables do not say. Such a register only fills up an allocatable one.
inline bool isArtificial(const llvm::TargetRegisterInfo &TRI,
                         llvm::MCRegister Reg) {
  auto IsAllocatable = [&](llvm::MCRegister Each) {
    return TRI.isInAllocatableClass(Each);
  };
  return !IsAllocatable(Reg) && TRI.subregs(Reg).empty() &&
         llvm::any_of(TRI.superregs(Reg), IsAllocatable);
}

inline void printMIR(llvm::raw_ostream &OS, const llvm::MachineModuleInfo &,
                     const llvm::MachineFunction &MF) {
  llvm::printMIR(OS, MF);
}

/// Only for a worker: it takes over standard error, where the verifier prints.
inline std::string verifierOutput(const llvm::MachineFunction &MF) {
  std::FILE *Log = std::tmpfile();
  if (!Log || dup2(fileno(Log), STDERR_FILENO) < 0)
    llvm::report_fatal_error("cannot make a temporary file");
  MF.verify(static_cast<llvm::Pass *>(nullptr), nullptr,
            /*AbortOnError=*/false);
  std::string Output(lseek(STDERR_FILENO, 0, SEEK_CUR), '\0');
  std::rewind(Log);
  Output.resize(std::fread(Output.data(), 1, Output.size(), Log));
  std::fclose(Log);
  return Output;
}
#endif

/// Puts the target's moves before \p Copy.
inline void copyPhysReg(const llvm::TargetInstrInfo &TII,
                        llvm::MachineInstr &Copy, llvm::MCRegister To,
                        llvm::MCRegister From, bool KillsSource,
                        [[maybe_unused]] bool RenamableTo,
                        [[maybe_unused]] bool RenamableFrom) {
#if LLVM_VERSION_MAJOR >= 20
  TII.copyPhysReg(*Copy.getParent(), Copy, {}, To, From, KillsSource,
                  RenamableTo, RenamableFrom);
#else
  TII.copyPhysReg(*Copy.getParent(), Copy, {}, To, From, KillsSource);
#endif
}

/// A triple, as a Module and createTargetMachine take it.
inline const auto &triple(const llvm::Triple &TT) {
#if LLVM_VERSION_MAJOR >= 21
  return TT;
#else
  return TT.str();
#endif
}

/// A triple, as createMCSubtargetInfo takes it.
inline const auto &mcTriple(const llvm::Triple &TT) {
#if LLVM_VERSION_MAJOR >= 22
  return TT;
#else
  return TT.str();
#endif
}

inline const llvm::TargetRegisterClass *
operandClass(const llvm::MachineFunction &MF, const llvm::MCInstrDesc &Desc,
             unsigned Operand) {
  const llvm::TargetSubtargetInfo &STI = MF.getSubtarget();
#if LLVM_VERSION_MAJOR >= 22
  return STI.getInstrInfo()->getRegClass(Desc, Operand);
#else
  return STI.getInstrInfo()->getRegClass(Desc, Operand, STI.getRegisterInfo(),
                                         MF);
#endif
}

inline const llvm::TargetRegisterClass *
pointerClass(const llvm::MachineFunction &MF) {
#if LLVM_VERSION_MAJOR >= 22
  return MF.getSubtarget().getRegisterInfo()->getPointerRegClass();
#else
  return MF.getSubtarget().getRegisterInfo()->getPointerRegClass(MF);
#endif
}

/// Tells the passes which library functions there are, as llc does.
inline void addLibraryInfo(llvm::legacy::PassManagerBase &Passes,
                           const llvm::TargetMachine &TM) {
  const llvm::Triple &TT = TM.getTargetTriple();
#if LLVM_VERSION_MAJOR >= 22
  const llvm::TargetOptions &Options = TM.Options;
  Passes.add(new llvm::TargetLibraryInfoWrapperPass(
      llvm::TargetLibraryInfoImpl(TT, Options.VecLib)));
  Passes.add(new llvm::RuntimeLibraryInfoWrapper(
      TT, Options.ExceptionModel, Options.FloatABIType, Options.EABIVersion,
      Options.MCOptions.ABIName, Options.VecLib));
#else
  Passes.add(new llvm::TargetLibraryInfoWrapperPass(TT));
#endif
}

} // namespace mirfix::compat
