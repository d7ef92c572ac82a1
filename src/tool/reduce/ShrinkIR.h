// Makes IR smaller while the pass still commits the fault. llvm-reduce does the
// cutting, and asks mirfix about each candidate.

#pragma once

#include "reduce/Search.h"
#include "reduce/Trial.h"

namespace mirfix {

struct IRGoal {
  Symptom Wanted;
  std::vector<std::string> Options; ///< For llc.
  std::string Folder;               ///< For temporary files.
  unsigned Seconds = 0;             ///< For one compile.
  bool AllowsEarlierErrors = true;
  /// Otherwise llc must compile it, since the pass is one that llc loads.
  bool IsInProcess = true;

  auto fields() {
    return std::tie(Wanted, Options, Folder, Seconds, AllowsEarlierErrors,
                    IsInProcess);
  }
};

/// Compiles IR or bitcode in process, and completes \p Goal with what that
/// tells: the triple, and whether errors come first. Returns whether the
/// fault showed.
bool locateFault(StringRef IR, IRGoal &Goal);

/// As text. Without other functions and debug info, where the fault allows.
Expected<std::string> extractFunction(StringRef IR, const IRGoal &Goal);

/// It takes less trouble over IR whose MIR is reduced next. Adds to \p Notes if
/// llvm-reduce fails.
std::string runLLVMReduce(std::string IR, const IRGoal &Goal, bool IsTheTest,
                          Budget &Limits, std::vector<std::string> &Notes);

/// What llvm-reduce asks, through `mirfix reduce --probe=GOAL CANDIDATE`.
bool probe(StringRef GoalPath, StringRef CandidatePath);

} // namespace mirfix
