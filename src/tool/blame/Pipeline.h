// LLVM's real code generator, in process, with a look at each function after
// each machine pass.

#pragma once

#include "llc/Targets.h"
#include "watch/PassHook.h"

namespace mirfix {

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
            char OptLevel, llvm::function_ref<void(const PassEvent &)> Observe,
            llvm::function_ref<void(const llvm::Function &)> Forget = {});

} // namespace mirfix
