// LLVM's code generator, set up as llc does it.

#pragma once

namespace llvm {
class MachineModuleInfo;
class TargetMachine;
namespace legacy {
class PassManager;
} // namespace legacy
} // namespace llvm

namespace mirfix {

enum class CodeGenStage { Selection, BeforePrinter };

/// Adds the passes up to \p Last, and returns what will hold their machine
/// functions. Null if the target has no instruction selector.
llvm::MachineModuleInfo *addCodeGen(llvm::legacy::PassManager &Passes,
                                    llvm::TargetMachine &TM, CodeGenStage Last);

} // namespace mirfix
