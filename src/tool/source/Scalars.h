// Single values of YAML.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// The value at the front of a line as it is written, without its tag, its
/// anchor and a comment after it.
StringRef scalarAt(StringRef Line);

/// What a quoted or a block scalar stands for. Any other text stays as it is.
std::string scalarValue(StringRef Written);

} // namespace mirfix
