// What the command line asks for.

#pragma once

#include "blame/Blame.h"
#include "live/Live.h"
#include "repair/FileJob.h"

namespace mirfix {

enum ExitCode { Clean = 0, ErrorsRemain = 1, CouldNotCheck = 2 };

struct Invocation {
  enum { Repair, Check, Live, Blame, Reduce, Rules } Command = Repair;

  std::string Input;              ///< For `rules`: the rule.
  std::vector<std::string> Paths; ///< For `check` and a repair.
  std::string FileList;
  FileOptions Files;
  WorkerLimits Limits{0, 600};
  std::vector<std::string> LLVMOptions;

  std::string Format = "text";
  std::string Color = "auto";
  std::string Baseline, NewBaseline;

  std::string Output = "-";
  bool InPlace = false;
  bool Diff = false;
  bool KeepGoing = false;

  LiveOptions Sets;

  Project Blamed;
  std::string OptLevel; ///< Empty if not given.
  std::string DumpFolder;
  bool ListsPasses = false;

  std::string Function, Rule; ///< For `reduce`: which finding.
  std::string Probe;
};

/// Gives an exit code if it has printed help or a complaint.
std::optional<ExitCode> parseArguments(std::vector<std::string> Words,
                                       Invocation &Asked);

ExitCode run(Invocation Asked);

/// Fails if an output would replace an input that it is no repair of, or a file
/// of another kind. The paths of --files-from must be among those of \p Asked.
Error checkOutputs(const Invocation &Asked);

} // namespace mirfix
