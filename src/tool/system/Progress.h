// A line on the terminal that says how far a long run has come.

#pragma once

#include "support/LLVM.h"

#include <chrono>

namespace mirfix {

class Progress {
public:
  explicit Progress(bool Enabled) : Enabled(Enabled) {}
  Progress(const Progress &) = delete;
  ~Progress() {
    if (Shown)
      llvm::errs() << "\r\033[K";
  }

  void show(size_t Done, size_t Total, StringRef What) {
    show(llvm::Twine(Done) + " of " + llvm::Twine(Total) + " " + What);
  }

  void show(const llvm::Twine &Text) {
    auto Now = std::chrono::steady_clock::now();
    if (!Enabled || Now < Due)
      return;
    Due = Now + std::chrono::milliseconds(100);
    Shown = true;
    llvm::errs() << "\r\033[K" << Text;
  }

private:
  bool Enabled;
  bool Shown = false;
  std::chrono::steady_clock::time_point Due;
};

} // namespace mirfix
