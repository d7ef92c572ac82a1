// From the findings that a pass brought, and the dumps on both sides of it, to
// a report. Pipelines and logs share it.

#pragma once

#include "blame/Blame.h"
#include "locate/Describer.h"
#include "watch/PassHook.h"

namespace mirfix {

struct Attribution {
  PassBounds Pass;
  std::vector<std::string> Commands = {}; ///< To reproduce it.
  std::string Doubt = {}; ///< Why another pass may be the one, if so.
  DumpRange Range = {};
};

/// Without \p Before, the notes that point into it are left out.
std::vector<Diagnostic> explain(const Attribution &Cause,
                                ArrayRef<Finding> Findings,
                                const Describer &After,
                                const Describer *Before);

/// Writes a dump into the folder, if there is one, and returns its name.
std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, StringRef Folder, FileReport &Report);

} // namespace mirfix
