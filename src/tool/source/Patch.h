// Changes to text, and the way back from the changed text to the original.

#pragma once

#include "support/LLVM.h"

namespace mirfix {

struct Patch {
  size_t Begin;
  size_t End;
  std::string Text;
};

class PatchedText {
public:
  PatchedText(StringRef Original) : Original(Original) {}

  StringRef original() const { return Original; }
  StringRef text() const { return Rounds.empty() ? Original : Current; }

  /// \p Patches refer to text(), are in order, and do not overlap.
  void apply(ArrayRef<Patch> Patches);

  /// New text maps to the place where it was put.
  size_t originalOffset(size_t Offset) const;

private:
  struct Shift {
    size_t NewBegin, NewEnd, OldBegin, OldEnd;
  };

  StringRef Original;
  std::string Current;
  std::vector<std::vector<Shift>> Rounds;
};

/// Patches of whole lines that turn the original into the changed text.
std::vector<Patch> changedLines(const PatchedText &Text);

/// A patch that `git apply` takes. \p Lines are as changedLines gives them.
std::string unifiedDiff(StringRef Path, StringRef Original,
                        ArrayRef<Patch> Lines);

} // namespace mirfix
