// The first pass after which each finding is there.

#pragma once

#include "blame/Options.h"
#include "report/Report.h"
#include "source/Source.h"

namespace mirfix {

/// \p Path holds IR, bitcode or a -print-after-all log.
FileReport blame(StringRef Path, const BlameOptions &Options);

/// Each function's dumps, in order.
FileReport blameLog(Source Log, const BlameOptions &Options);

/// Compiles IR or bitcode as llc would.
FileReport blameCompile(const Source &IR, const BlameOptions &Options);

} // namespace mirfix
