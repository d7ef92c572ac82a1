// A temporary folder, which goes with all that it holds.

#pragma once

#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {

class Scratch {
public:
  static Expected<Scratch> create() {
    llvm::SmallString<128> Path;
    if (std::error_code Code =
            llvm::sys::fs::createUniqueDirectory("mirfix", Path))
      return failure("cannot make a temporary folder ({}); set TMPDIR",
                     Code.message());
    return Scratch(resolvedPath(Path, "."));
  }

  Scratch(Scratch &&Other) noexcept : Path(std::exchange(Other.Path, {})) {}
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
