// Keeps a slip on the command line from destroying a file.

#pragma once

#include "cli/Invocation.h"

namespace mirfix {

/// Fails if an output would replace an input that it is no repair of, or a file
/// of another kind. The paths of --files-from must be among those of \p Asked.
Error checkOutputs(const Invocation &Asked);

} // namespace mirfix
