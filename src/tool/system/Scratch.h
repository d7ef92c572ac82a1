// A temporary folder, which goes with all that it holds.

#pragma once

#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/Support/FileSystem.h"

namespace mirfix {

class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  ~Scratch() {
    if (!Path.empty())
      std::ignore = llvm::sys::fs::remove_directories(Path);
  }

  /// Below \p Parent if there is one, and else in the place for such folders.
  Error create(StringRef Parent = "") {
    llvm::SmallString<128> Made;
    if (std::error_code Code = llvm::sys::fs::createUniqueDirectory(
            Parent.empty() ? "mirfix" : Parent + "/job", Made))
      return failure("cannot make a temporary folder ({}); set TMPDIR",
                     Code.message());
    Path = resolvedPath(Made, ".");
    return Error::success();
  }

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

} // namespace mirfix
