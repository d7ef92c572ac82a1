// Stack objects and tables, as dumps and logs spell them.

#pragma once

#include "syntax/FunctionText.h"

namespace mirfix {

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
};

/// A log's list has no types, so spill slots are told by being absent from
/// \p LastInSSA. \p LocalArea is what the log subtracted from each offset.
std::vector<StackObject> scanLogObjects(const FunctionText &Dump,
                                        StringRef LastInSSA, int LocalArea);

/// By number, the rest of a log's lines like "cp#3: ...".
std::map<unsigned, StringRef> scanLogTable(const FunctionText &Dump,
                                           StringRef Prefix);

} // namespace mirfix
