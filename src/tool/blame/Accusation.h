// What the two kinds of blame share: from a pair of dumps to a report.

#pragma once

#include "blame/Blame.h"
#include "locate/Describer.h"

namespace mirfix {

/// llc's options that stop just before and just after a pass.
struct PassBounds {
  std::string Name;
  std::string StopBefore, StopAfter;

  static PassBounds around(const std::string &Argument) {
    return {Argument, "-stop-before=" + Argument, "-stop-after=" + Argument};
  }

  auto fields() { return std::tie(Name, StopBefore, StopAfter); }
};

struct MachinePass;
PassBounds boundsOf(ArrayRef<MachinePass> Passes, unsigned Index);

struct Accusation {
  PassBounds Pass;
  std::string Input; ///< For llc's command line.
  std::string Doubt; ///< Why another pass may be the one, if so.
  DumpRange Range = {};
};

/// Adds \p Findings of the later function to the report, against the pass.
void accuse(const Accusation &Charge, ArrayRef<Finding> Findings,
            const Describer &Places, const Describer *Before,
            const BlameOptions &Options, FileReport &Report);

/// Writes a dump into the folder, if there is one, and returns its name.
std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, const BlameOptions &Options,
                     FileReport &Report);

FileReport blameLog(Source Log, const BlameOptions &Options);
FileReport blameCompile(const Source &IR, const BlameOptions &Options);

} // namespace mirfix
