// LLVM's real code generator, in process, with a look at each function after
// each machine pass.

#pragma once

#include "llc/Targets.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
} // namespace llvm

namespace mirfix {

struct MachinePass {
  std::string Title;
  /// What -stop-after takes, as "machine-cp,1" for a second run. Some passes
  /// have none.
  std::string Argument;
};

struct PipelinePoint {
  const llvm::MachineFunction &MF;
  const llvm::MachineModuleInfo &MMI;
  ArrayRef<MachinePass> Passes;
  unsigned After; ///< An index into Passes.
  unsigned NumFunctions;
};

/// IR that does not parse.
struct IRError : llvm::ErrorInfo<IRError, llvm::StringError> {
  static inline char ID = 0;

  IRError(int Line, int Column, const std::string &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()),
        Line(std::max(Line, 0)), Column(std::max(Column, 1)) {}

  unsigned Line, Column;
};

/// Compiles IR or bitcode as llc would, up to the assembly printer. LLVM may
/// crash in it, so run it in a worker, which it tells what pass is running.
/// Returns the number of functions to compile.
Expected<unsigned>
runPipeline(StringRef Input, StringRef Path, const TargetSpec &Flags,
            char OptLevel,
            llvm::function_ref<void(const PipelinePoint &)> Observe);

/// A .mir file of just this function, which llc can read as its own.
std::string dumpFunction(const PipelinePoint &Point);

} // namespace mirfix
