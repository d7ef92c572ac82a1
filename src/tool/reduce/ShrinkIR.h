// Makes IR smaller while the pass still commits the fault. llvm-reduce does the
// cutting, and asks mirfix about each candidate.

#pragma once

#include "reduce/Search.h"
#include "reduce/Trial.h"

namespace mirfix {

struct IRGoal {
  Symptom Wanted;
  std::vector<std::string> Options; ///< For llc.
  unsigned Seconds = 0;             ///< For one compile.
  bool AllowsEarlierErrors = true;

  auto fields() {
    return std::tie(Wanted, Options, Seconds, AllowsEarlierErrors);
  }
};

/// Compiles IR or bitcode in process, and completes \p Goal with what that
/// tells: the bounds of the pass, and the whole triple. Returns whether the
/// fault showed.
bool locateFault(StringRef IR, IRGoal &Goal);

/// As text. Without other functions and debug info, where the fault allows.
Expected<std::string> extractFunction(StringRef IR, const IRGoal &Goal);

/// One round is enough for IR whose MIR is reduced next. Adds to \p Notes if
/// llvm-reduce fails.
std::string runLLVMReduce(std::string IR, const IRGoal &Goal, unsigned Rounds,
                          StringRef Folder, Budget &Limits,
                          std::vector<std::string> &Notes);

/// What llvm-reduce asks, through `mirfix reduce --probe=GOAL CANDIDATE`.
bool probe(StringRef GoalPath, StringRef CandidatePath);

} // namespace mirfix
