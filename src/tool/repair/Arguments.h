// Arguments that a function's text forgets to list.

#pragma once

#include "mir/Loader.h"

namespace mirfix {

/// The registers in which the IR's signature passes arguments. Without a
/// signature or a 'liveins:' key: the calling convention's first ones, as far
/// as each is listed or else read without any def.
Provenance::Arguments inferArguments(const LoadedFunction &Loaded);

} // namespace mirfix
