// A line on the terminal that says how far a long run has come.

#pragma once

#include "support/LLVM.h"

#include <chrono>
#include <unistd.h>

namespace mirfix {

class Progress {
public:
  /// It stays on the terminal if standard error is redirected later.
  explicit Progress(bool Enabled) {
    if (Enabled)
      Terminal.emplace(dup(STDERR_FILENO), /*shouldClose=*/true,
                       /*unbuffered=*/true);
  }
  Progress(const Progress &) = delete;
  ~Progress() {
    if (Shown)
      *Terminal << "\r\033[K";
  }

  void show(size_t Done, size_t Total, StringRef What) {
    show(llvm::Twine(Done) + " of " + llvm::Twine(Total) + " " + What);
  }

  void show(const llvm::Twine &Text) {
    auto Now = std::chrono::steady_clock::now();
    if (!Terminal || Now < Due)
      return;
    Due = Now + std::chrono::milliseconds(100);
    Shown = true;
    *Terminal << "\r\033[K" << Text;
  }

private:
  std::optional<llvm::raw_fd_ostream> Terminal;
  bool Shown = false;
  std::chrono::steady_clock::time_point Due;
};

} // namespace mirfix
