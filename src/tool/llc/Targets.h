// Which machine a file is for, and LLVM's objects for it.

#pragma once

#include "llc/LlcOptions.h"

namespace llvm {
class Function;
class MachineModuleInfo;
class TargetMachine;
namespace legacy {
class PassManager;
} // namespace legacy
} // namespace llvm

namespace mirfix {

/// The flags, then the first RUN line that names a target, then the IR.
TargetSpec chooseTarget(const TargetSpec &Flags, ArrayRef<std::string> RunLines,
                        StringRef TripleOfIR);

/// Initialises only the target that is needed. \p OptLevel is llc's -O.
Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(const TargetSpec &Spec, char OptLevel = '2');

/// Adds the options to a function's attributes, as llc does.
Error applyTarget(const TargetSpec &Spec, const llvm::TargetMachine &TM,
                  llvm::Function &F);

/// Sets LLVM's own options, such as "-enable-machine-outliner", and those of
/// \p Target that LLVM takes in no other way.
Error setLLVMOptions(std::vector<std::string> Options,
                     const TargetSpec &Target = {});

enum class CodeGenStage { Selection, BeforePrinter };

/// Those that all targets share. A target registers its own.
void registerPasses();

/// Adds the passes up to \p Last as llc does, or only those that are \p Named,
/// and returns what will hold their machine functions.
Expected<llvm::MachineModuleInfo *>
addCodeGen(llvm::legacy::PassManager &Passes, llvm::TargetMachine &TM,
           CodeGenStage Last, ArrayRef<std::string> Named = {});

} // namespace mirfix
