// Runs tasks in processes of their own, because LLVM aborts, crashes or hangs
// on some input, and that must cost one task and not the run. A worker dies
// with its parent, so a time limit also covers the workers and programs that it
// starts.

#pragma once

#include "system/Archive.h"

namespace mirfix {

template <typename T> struct WorkerResult {
  /// What the task returned or, if it failed, its last checkpoint.
  T Value;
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

namespace detail {
void runWorkers(size_t Count, WorkerLimits Limits,
                llvm::function_ref<std::string(size_t)> Task,
                llvm::function_ref<void(size_t, WorkerResult<StringRef>)> Done);
void sendToParent(StringRef Packed, bool IsResult);
} // namespace detail

/// Runs Task(0) to Task(Count - 1), and calls Done(Index, WorkerResult) for
/// each as it ends. If a held signal comes, it kills the tasks that run and
/// starts no more. A task returns what system/Archive.h can pack.
template <typename TaskT, typename DoneT>
void runWorkers(size_t Count, WorkerLimits Limits, TaskT Task, DoneT Done) {
  using T = decltype(Task(0));
  detail::runWorkers(
      Count, Limits, [&](size_t Index) { return packed(Task(Index)); },
      [&](size_t Index, WorkerResult<StringRef> Ended) {
        auto Value = expectedToOptional(unpacked<T>(Ended.Value));
        if (!Value && Ended.Failure.empty())
          Ended.Failure = "gave a damaged result";
        Done(Index, WorkerResult<T>{std::move(Value).value_or(T()),
                                    std::move(Ended.Failure)});
      });
}

template <typename TaskT> auto runWorker(TaskT Task, unsigned Seconds = 0) {
  WorkerResult<decltype(Task())> Only{{}, "was interrupted"};
  runWorkers(
      1, {1, Seconds}, [&](size_t) { return Task(); },
      [&](size_t, auto Ended) { Only = std::move(Ended); });
  return Only;
}

/// For a task that may fail. A crash or a hang is one more way to do so.
template <typename T>
Expected<T> isolated(unsigned Seconds, llvm::function_ref<Expected<T>()> Task) {
  struct Answer {
    T Value;
    std::string Problem;
    auto fields() { return std::tie(Value, Problem); }
  };
  auto [Said, Failure] = runWorker(
      [&] {
        Answer Result{};
        Result.Problem = toString(Task().moveInto(Result.Value));
        return Result;
      },
      Seconds);
  if (Failure.empty() && Said.Problem.empty())
    return std::move(Said.Value);
  return llvm::createStringError(Failure.empty() ? Said.Problem
                                                 : "mirfix " + Failure);
}

/// Inside a task: says what it is doing, for the message if it fails.
void setActivity(const llvm::Twine &Activity);

/// Inside a task: gives the value to keep if it fails, of the task's type.
template <typename T> void checkpoint(const T &Value) {
  detail::sendToParent(packed(Value), /*IsResult=*/false);
}

/// Inside a task: ends it as if it had returned the value.
template <typename T> [[noreturn]] void returnEarly(const T &Value) {
  detail::sendToParent(packed(Value), /*IsResult=*/true);
  std::_Exit(0);
}

} // namespace mirfix
