#pragma once

#include "support/LLVM.h"

namespace mirfix {

/// \p Path as seen from the folder \p Base, with links followed.
std::string relativePath(StringRef Path, StringRef Base);

/// Absolute, with links followed. A relative \p Path starts at \p Base.
std::string resolvedPath(StringRef Path, StringRef Base);

/// Whether \p Path is \p Folder or below it. Both are resolved.
bool isWithin(StringRef Path, StringRef Folder);

/// Relative if \p Path is below \p Folder. Both are resolved.
std::string shortPath(StringRef Path, StringRef Folder);

/// Every file below the folder with one of the extensions, in order of names.
Expected<std::vector<std::string>> filesBelow(StringRef Folder,
                                              ArrayRef<StringRef> Extensions);

} // namespace mirfix
