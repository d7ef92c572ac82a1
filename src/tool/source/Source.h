// The bytes of an input, exactly as the user saved them.

#pragma once

#include "source/Location.h"
#include "support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"

#include <any>

namespace mirfix {

constexpr size_t MaxInputSize = size_t(1) << 30;

/// Something wrong with the input, and the piece of it to point at.
struct TextProblem {
  StringRef Where;
  std::string Message;
};

class Source {
public:
  /// "-" is standard input. Refuses more than MaxInputSize.
  static Expected<Source> read(StringRef Path);
  Source(StringRef Path, StringRef Text);

  const std::string &path() const { return Path; }
  StringRef text() const { return Buffer->getBuffer(); }

  /// \p Range lies in text(), or is null for the file as a whole.
  Location locate(StringRef Range) const;
  Remark locate(const TextProblem &Problem) const {
    return {locate(Problem.Where), Problem.Message};
  }

  /// From 1, and without its line end. Empty if there is none.
  StringRef line(unsigned Number) const;

  /// An index of the text, made on first use and kept with it.
  template <typename T> const T &index() const {
    const T *Known = std::any_cast<T>(&Index);
    return Known ? *Known : Index.emplace<T>(text());
  }

private:
  Source(StringRef Path, std::unique_ptr<llvm::MemoryBuffer> Buffer)
      : Path(Path), Buffer(std::move(Buffer)) {}

  ArrayRef<uint32_t> lineStarts() const;
  unsigned continuationsIn(StringRef Range) const;

  std::string Path;
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  mutable std::vector<uint32_t> LineStarts;
  mutable std::optional<std::vector<uint32_t>> Continuations;
  mutable std::any Index;
};

} // namespace mirfix
