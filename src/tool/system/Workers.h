// Runs tasks in processes of their own, because LLVM aborts, crashes or hangs
// on some input, and that must cost one task and not the run. A worker dies
// with its parent, so a time limit also covers the workers and programs that it
// starts.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

struct WorkerResult {
  /// What the task returned or, if it failed, its last checkpoint.
  std::string Value;
  /// Empty if the task returned. Otherwise "crashed (...) while ...".
  std::string Failure;
};

struct WorkerLimits {
  unsigned Jobs = 1;
  unsigned Seconds = 0; ///< Per task. Zero: no limit.
  /// More than one only for tasks that change no global state and never return
  /// early.
  unsigned TasksPerWorker = 1;
};

/// Runs Task(0) to Task(Count - 1), and calls Done for each as it ends. If a
/// held signal comes, it kills the tasks that run and starts no more.
void runWorkers(size_t Count, WorkerLimits Limits,
                llvm::function_ref<std::string(size_t)> Task,
                llvm::function_ref<void(size_t, WorkerResult)> Done);

WorkerResult runWorker(llvm::function_ref<std::string()> Task,
                       unsigned Seconds = 0);

/// Inside a task: says what it is doing, for the message if it fails.
void setActivity(const llvm::Twine &Activity);

/// Inside a task: gives the value to keep if it fails.
void checkpoint(StringRef Value);

/// Inside a task: ends it as if it had returned the value.
[[noreturn]] void returnEarly(StringRef Value);

} // namespace mirfix
