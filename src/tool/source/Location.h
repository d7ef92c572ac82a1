// A place in a file, and something said about it.

#pragma once

#include <string>
#include <tuple>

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

} // namespace mirfix
