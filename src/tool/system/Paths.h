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

struct InputPath {
  std::string Path;
  bool IsInFolder = false;  ///< It was found in a folder, and not also named.
  std::string Problem = {}; ///< Why it is left out, if it is.
  bool IsSpecial = false; ///< Left out as a pipe or device, which could block.
};

/// Replaces each folder by the files below it that have one of the extensions,
/// in order of names, and drops repeats. Unless \p ResolveLinks, only the same
/// name counts as a repeat.
std::vector<InputPath> expandPaths(ArrayRef<std::string> Paths,
                                   ArrayRef<StringRef> Extensions,
                                   bool ResolveLinks = false);

/// A temporary folder, which goes with all that it holds.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  ~Scratch();

  /// Below \p Parent if there is one, and else in the place for such folders.
  Error create(StringRef Parent = "");

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

} // namespace mirfix
