// The computed live sets of a file's functions, beside what they declare.

#pragma once

#include "llc/Targets.h"
#include "report/Report.h"

namespace mirfix {

using Names = std::vector<std::string>; ///< A set is a list of registers.

/// An instruction, or a whole bundle.
struct LiveStep {
  unsigned Line = 0;
  std::string Text;
  Names LiveBefore, LiveAfter;
  Names Events; ///< What it does to the register that is followed.

  auto fields() { return std::tie(Line, Text, LiveBefore, LiveAfter, Events); }
};

struct LiveBlock {
  unsigned Id = 0;
  unsigned Line = 0;
  std::vector<unsigned> Successors;
  Names LiveIn, LiveOut, Declared;
  Names Missing;  ///< Needed, and not declared.
  Names Unneeded; ///< Declared, and not needed.
  Names Findings;
  std::vector<unsigned> FaultySuccessors; ///< Edges on the path of a finding.
  bool OnFaultyPath = false;
  std::vector<LiveStep> Steps;

  auto fields() {
    return std::tie(Id, Line, Successors, LiveIn, LiveOut, Declared, Missing,
                    Unneeded, Findings, FaultySuccessors, OnFaultyPath, Steps);
  }
};

struct LiveFunction {
  std::string Name;
  std::string Pass; ///< In a log: the pass after which it was printed.
  unsigned Line = 0;
  std::vector<LiveBlock> Blocks;

  auto fields() { return std::tie(Name, Pass, Line, Blocks); }
};

struct LiveReport {
  FileReport File;
  std::vector<LiveFunction> Functions;

  auto fields() { return std::tie(File, Functions); }
};

struct LiveOptions {
  std::string Function; ///< Empty: all.
  std::string Register; ///< Follow only this one.
  bool Instructions = false;
};

/// Reads the file in a worker, which may take \p Seconds.
LiveReport findLiveSets(StringRef Path, const TargetSpec &Target,
                        const LiveOptions &Options, unsigned Seconds);

/// \p Format is "text", "json" or "dot".
void writeLiveSets(raw_ostream &Out, const LiveReport &Sets, StringRef Format);

} // namespace mirfix
