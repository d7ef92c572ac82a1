// LLVM's real code generator, in process, with a look at each function after
// each machine pass.

#pragma once

#include "llc/Targets.h"
#include "watch/PassHook.h"

#include "llvm/Support/SourceMgr.h"

namespace mirfix {

/// Compiles IR or bitcode as llc would, up to the assembly printer. LLVM may
/// crash in it, so run it in a worker, which it tells what pass is running.
/// Returns the number of functions to compile. \p Syntax gets the place at
/// which the IR does not parse.
Expected<unsigned>
runPipeline(StringRef Input, StringRef Path, const TargetSpec &Flags,
            char OptLevel, llvm::function_ref<void(const PassEvent &)> Observe,
            llvm::function_ref<void(const llvm::Function &)> Forget = {},
            llvm::SMDiagnostic *Syntax = nullptr);

} // namespace mirfix
