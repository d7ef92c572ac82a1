// The name, the header and the body of a function, in MIR or in a log.

#pragma once

#include "source/Documents.h"
#include "syntax/BareNames.h"

namespace mirfix {

/// A top-level key of a function's YAML document.
struct HeaderEntry {
  StringRef Key;
  StringRef Value; ///< Its first line, without a comment.
  StringRef Text;  ///< All its lines.
};

struct FunctionText : NameSyntax {
  SmallVector<HeaderEntry, 40> Header;
  StringRef Name; ///< As written.
  StringRef Body; ///< Null if there is none.
  std::optional<TextProblem> Problem;

  // Only in logs.
  StringRef Properties;
  StringRef Arguments;
  StringRef Preamble; ///< The lines between the title and the body.

  const HeaderEntry *find(StringRef Key) const;
};

FunctionText scanMirFunction(StringRef Document);
FunctionText scanLogFunction(StringRef Dump);

inline FunctionText scanFunction(StringRef Text, bool IsLog) {
  return IsLog ? scanLogFunction(Text) : scanMirFunction(Text);
}

} // namespace mirfix
