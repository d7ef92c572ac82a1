// What a file's RUN and CHECK lines mean for checking and repairing it.

#pragma once

#include "llc/Targets.h"
#include "source/Documents.h"

namespace mirfix {

/// Whether the test is meant to fail, by XFAIL or by `not llc`.
bool expectsFailure(const Documents &Docs);

struct RunTarget {
  StringRef Where;
  TargetSpec Target;
};

/// Each distinct target of the RUN lines but \p First. None if \p Flags name
/// one.
std::vector<RunTarget> otherTargets(const Documents &Docs,
                                    const TargetSpec &Flags,
                                    const TargetSpec &First);

/// The first line that FileCheck reads, under any prefix of the RUN lines.
StringRef firstCheckLine(const Documents &Docs, StringRef Text);

} // namespace mirfix
