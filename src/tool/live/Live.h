// The computed live sets of a file's functions, beside what they declare.

#pragma once

#include "live/LiveSets.h"
#include "llc/Targets.h"

namespace mirfix {

struct LiveOptions {
  std::string Function; ///< Empty: all.
  std::string Register; ///< Follow only this one.
  bool Instructions = false;
};

LiveReport findLiveSets(StringRef Path, const TargetSpec &Target,
                        const LiveOptions &Options);

} // namespace mirfix
