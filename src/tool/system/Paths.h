#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// \p Path as seen from the folder \p Base, with links followed.
std::string relativePath(StringRef Path, StringRef Base);

/// Every .mir file below the folder, in order of their names.
Expected<std::vector<std::string>> mirFilesBelow(StringRef Folder);

} // namespace mirfix
