// Single lines and values of YAML.

#pragma once

#include "source/Lines.h"

namespace mirfix {

/// Whether the line starts with \p Marker as a word of its own.
inline bool isMarker(StringRef Line, StringRef Marker) {
  return Line.starts_with(Marker[0]) && Line.consume_front(Marker) &&
         (Line.empty() || isBlank(Line[0]));
}

inline bool startsBlockScalar(StringRef Value) {
  return Value.starts_with("|") || Value.starts_with(">");
}

inline bool startsFlow(StringRef Value) {
  return Value.starts_with("[") || Value.starts_with("{");
}

/// A blank line, a comment or a directive.
bool isYAMLFiller(StringRef Line);

/// The key of a line `key: value`, or nothing.
StringRef keyOf(StringRef Line);

/// The value at the front of a line as it is written, without its tag, its
/// anchor and a comment after it.
StringRef scalarAt(StringRef Line);

/// What a quoted or a block scalar stands for. Any other text stays as it is.
std::string scalarValue(StringRef Written);

} // namespace mirfix
