// What the command line asks for, and the steps that commands share.

#pragma once

#include "blame/Blame.h"
#include "live/Live.h"
#include "repair/FileJob.h"

namespace mirfix {

enum ExitCode { Clean = 0, ErrorsRemain = 1, CouldNotCheck = 2 };

struct Invocation {
  enum { Repair, Check, Live, Blame, Reduce, Meanings, Rules } Command = Repair;

  std::string Input;              ///< For `rules`: the rule.
  std::vector<std::string> Paths; ///< For `check` and a repair.
  std::string FileList;
  FileOptions Files;
  WorkerLimits Limits{0, 600};
  std::vector<std::string> LLVMOptions;
  std::vector<std::string> Tables; ///< The paths of --meanings.
  bool ListsEntries = false;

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
