// The bytes of an input, exactly as the user saved them, and places in them.

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"

#include <any>

namespace mirfix {

/// Of a long line, a report shows at most this much on either side of a column.
constexpr size_t ShownBefore = 240, ShownAfter = 360;

struct Location {
  std::string Path;
  unsigned Line = 0;   ///< From 1. Zero: the file as a whole.
  unsigned Column = 0; ///< From 1, in bytes.
  unsigned Length = 0;
  /// Of a very long one, a window around the column.
  std::string SourceLine = {};
  unsigned CutBefore = 0, CutAfter = 0; ///< The bytes that the window lacks.
  /// The bytes that only continue a UTF-8 character, in the whole line before
  /// the column and within the length.
  unsigned ExtraBefore = 0, ExtraWithin = 0;

  auto fields() {
    return std::tie(Path, Line, Column, Length, SourceLine, CutBefore, CutAfter,
                    ExtraBefore, ExtraWithin);
  }
};

struct Remark {
  Location Where;
  std::string Message;
  bool IsWarning = false; ///< For a note of a file that must not be missed.

  auto fields() { return std::tie(Where, Message, IsWarning); }
};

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
