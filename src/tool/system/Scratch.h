// A temporary folder, which goes with all that it holds.

#pragma once

#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/Support/FileSystem.h"

namespace mirfix {

class Scratch {
public:
  /// Below \p Parent if there is one, and else in the place for such folders.
  static Expected<Scratch> create(StringRef Parent = "") {
    llvm::SmallString<128> Path;
    if (std::error_code Code = llvm::sys::fs::createUniqueDirectory(
            Parent.empty() ? "mirfix" : Parent + "/job", Path))
      return failure("cannot make a temporary folder ({}); set TMPDIR",
                     Code.message());
    return Scratch(resolvedPath(Path, "."));
  }

  Scratch(Scratch &&Other) noexcept : Path(std::exchange(Other.Path, {})) {}
  Scratch &operator=(Scratch &&Other) noexcept {
    std::swap(Path, Other.Path);
    return *this;
  }
  ~Scratch() {
    if (!Path.empty())
      std::ignore = llvm::sys::fs::remove_directories(Path);
  }

  const std::string &path() const { return Path; }

private:
  explicit Scratch(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace mirfix
