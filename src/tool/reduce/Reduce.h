// From a fault to the smallest test that shows it.

#pragma once

#include "blame/Blame.h"
#include "reduce/Trial.h"
#include "system/Workers.h"

namespace mirfix {

struct ReduceRequest {
  Project Input; ///< One file, a compile command, or a build and its sources.
  std::string Function, Rule; ///< Either may be empty.
  BlameOptions Options;
};

struct Start {
  Symptom Goal = {}; ///< It has no pass if the input has the fault.
  std::vector<std::string> Options = {}; ///< For llc.
  std::string Code = {};
  /// If the code is MIR: the function as the guilty pass has found it.
  std::string PassInput = {};
  /// If there is no fault to reduce, why.
  std::vector<Remark> Problems = {};

  auto fields() { return std::tie(Goal, Options, Code, PassInput, Problems); }
};

Start findStart(const ReduceRequest &Request);

struct Reduction {
  std::string Test;
  std::vector<std::string> Notes;
};

/// After \p Seconds or Ctrl-C it gives the best so far.
Expected<Reduction> reduce(const Start &From, WorkerLimits Limits,
                           bool ShowProgress);

} // namespace mirfix
