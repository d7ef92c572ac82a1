// Small cuts of text that keep pointing into the original.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

inline StringRef between(const char *Begin, const char *End) {
  return {Begin, size_t(End - Begin)};
}

inline bool isBlank(char C) { return C == ' ' || C == '\t' || C == '\r'; }

inline StringRef skipBlanks(StringRef Text) {
  const char *At = Text.begin();
  while (At != Text.end() && isBlank(*At))
    ++At;
  return between(At, Text.end());
}

inline StringRef withoutBOM(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

/// Removes the first line from \p Rest, and returns it without its line end.
inline StringRef takeLine(StringRef &Rest) {
  StringRef Line = Rest.substr(0, Rest.find('\n'));
  Rest = Rest.substr(Line.size() + 1);
  Line.consume_back("\r");
  return Line;
}

/// The line of \p Text that holds \p At, with its line end.
inline StringRef lineAround(StringRef Text, const char *At) {
  size_t Offset = At - Text.begin();
  size_t End = Text.find('\n', Offset);
  return Text.slice(Text.rfind('\n', Offset) + 1,
                    End == StringRef::npos ? End : End + 1);
}

} // namespace mirfix
