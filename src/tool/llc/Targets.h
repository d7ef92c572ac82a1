// Which machine a file is for, and LLVM's objects for it.

#pragma once

#include "support/LLVM.h"

#include <memory>
#include <optional>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace mirfix {

/// llc's options that bear on liveness. An empty one was not given.
struct TargetSpec {
  std::string Triple, Arch, CPU, Features;
  std::string RelocationModel, FramePointer, ABI;
  std::optional<bool> SubRegLiveness;

  bool namesTarget() const { return !Triple.empty() || !Arch.empty(); }
  /// As llc's arguments.
  std::vector<std::string> arguments() const;
};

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

} // namespace mirfix
