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

struct StackObject {
  unsigned Id = 0; ///< The N of %stack.N or %fixed-stack.N.
  bool IsFixed = false;
  bool IsSpillSlot = false;
  bool IsVariableSized = false;
  bool IsImmutable = false;
  bool IsAliased = false;
  bool IsDead = false;
  uint8_t StackId = 0;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  int64_t Offset = 0;
  StringRef Saves = {};   ///< The callee-saved register, such as "$r4".
  StringRef SavesAt = {}; ///< Where the document says so.
  bool IsRestored = true;
  std::optional<int64_t> LocalOffset = {}; ///< In the block of local objects.
};

/// A log's list has no types, so spill slots are told by being absent from
/// \p LastInSSA. \p LocalArea is what the log subtracted from each offset.
std::vector<StackObject> scanLogObjects(const FunctionText &Dump,
                                        StringRef LastInSSA, int LocalArea);

/// By number, the rest of a log's lines like "cp#3: ...".
std::map<unsigned, StringRef> scanLogTable(const FunctionText &Dump,
                                           StringRef Prefix);

} // namespace mirfix
