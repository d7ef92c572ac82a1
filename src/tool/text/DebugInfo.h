// From an instruction to the line of source code that it was compiled from.

#pragma once

#include "model/Report.h"
#include "support/LLVM.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

class DebugInfo {
public:
  /// \p Text is a whole file, with its numbered metadata.
  explicit DebugInfo(StringRef Text);

  /// \p Operand is an instruction's "debug-location !7". The line is zero if
  /// the file does not tell.
  Location locate(StringRef Operand) const;

private:
  llvm::StringMap<StringRef> Nodes;
};

/// A log has no metadata, but ends an instruction with "; a.c:3:7".
Location locateByComment(StringRef Line);

} // namespace mirfix
