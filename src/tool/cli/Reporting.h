// How a command ends: what it prints, and its exit status.

#pragma once

#include "cli/Invocation.h"

namespace mirfix {

/// As llvm::ExitOnError. No destructor runs, so tidy up first.
void orExit(Error Failure, StringRef Path = "");
template <typename T> T orExit(Expected<T> Value, StringRef Path = "") {
  orExit(Value.takeError(), Path);
  return std::move(*Value);
}

bool isTerminal(int Descriptor);
void print(const Invocation &Asked, int Descriptor,
           llvm::function_ref<void(raw_ostream &)> Write);
void printProblems(const Invocation &Asked, ArrayRef<FileReport> Files);
ExitCode printReport(const Invocation &Asked, Report &Findings);

/// What is left out fails the run under --strict, and a skip also if nothing
/// else was checked.
void failOnOmissions(const Invocation &Asked, Report &Findings);

/// Prints what \p Find finds and the baseline lacks, or writes a new baseline.
ExitCode report(const Invocation &Asked,
                llvm::function_ref<Expected<std::vector<FileReport>>()> Find);

} // namespace mirfix
