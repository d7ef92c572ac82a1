// Some keys of a function's document, as YAML for LLVM's parser. That parser is
// slow, and most of what llc writes is a default, so that is left out.

#pragma once

#include "syntax/FunctionText.h"

namespace mirfix {

class HeaderExcerpt {
public:
  void add(const HeaderEntry &Entry);

  StringRef text() const { return Text; }
  /// The line of the document for a place in text().
  StringRef lineOf(const char *Where) const;

  /// Stack objects that were left out, because they are read faster here.
  std::vector<StackObject> PlainSlots;
  /// Likewise each live-in register, with its line.
  SmallVector<std::pair<StringRef, StringRef>> PlainLiveIns;

private:
  bool takeLiveIns(StringRef Lines);
  void addLines(StringRef Lines, size_t Indent, bool DropsDefaults);
  void addStack(const HeaderEntry &Entry, size_t Indent);

  std::string Text;
  std::vector<std::pair<size_t, StringRef>> Starts;
};

} // namespace mirfix
