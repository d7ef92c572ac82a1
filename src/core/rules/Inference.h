#pragma once

#include "dataflow/Analyses.h"

namespace mirfix {

/// The edits that give a function live-in lists and turn tracking on. What is
/// read before it is written counts as an argument, unless the function's
/// `liveins:` key names the arguments.
std::vector<Edit> inferLiveness(Analyses &Facts);

} // namespace mirfix
