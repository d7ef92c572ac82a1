// LLVM's real code generator, in process, with a look at each function after
// each machine pass.

#pragma once

#include "llc/Targets.h"
#include "watch/PassHook.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SourceMgr.h"

namespace mirfix {

/// Runs the passes on IR, bitcode or MIR as llc would, up to the assembly
/// printer. LLVM's own options must have been set, and it may crash, so run it
/// in a worker. Returns the number of functions to compile. If the input is to
/// blame for a failure, \p Syntax says where.
Expected<unsigned> runPipeline(StringRef Input, StringRef Path,
                               const LlcOptions &Llc, PassObserver &Observer,
                               llvm::SMDiagnostic *Syntax = nullptr);

struct AfterEachPass : PassObserver {
  explicit AfterEachPass(llvm::function_ref<void(const PassEvent &)> Observe)
      : Observe(Observe) {}
  void passHasRun(const PassEvent &Event) override { Observe(Event); }

  llvm::function_ref<void(const PassEvent &)> Observe;
};

/// Makes each error of the code generator fatal, while its pass still runs.
void dieOnErrors(llvm::LLVMContext &Context);

} // namespace mirfix
