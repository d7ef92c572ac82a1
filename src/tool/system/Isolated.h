// A function that may fail, called in a worker.

#pragma once

#include "support/Format.h"
#include "system/Archive.h"
#include "system/Workers.h"

namespace mirfix {

/// A crash or a hang is one more way to fail.
template <typename T>
Expected<T> isolated(unsigned Seconds, llvm::function_ref<Expected<T>()> Task) {
  WorkerResult Ended = runWorker(
      [&] {
        Expected<T> Value = Task();
        return Value ? "+" + packed(std::move(*Value))
                     : "-" + toString(Value.takeError());
      },
      Seconds);
  StringRef Bytes = Ended.Value;
  if (!Ended.Failure.empty())
    return failure("mirfix {}", Ended.Failure);
  if (Bytes.consume_front("+"))
    return unpacked<T>(Bytes);
  return failure("{}", Bytes.drop_front());
}

} // namespace mirfix
