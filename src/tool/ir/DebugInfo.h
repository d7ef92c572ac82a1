// From an instruction to the line of source code that it was compiled from.

#pragma once

#include "source/Source.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

class DebugInfo {
public:
  /// \p Text is a whole file, with its numbered metadata.
  explicit DebugInfo(StringRef Text);

  /// \p Operand is an instruction's "debug-location !7". The line is zero if
  /// the file does not tell.
  Location locate(StringRef Operand) const;

  /// A log has no metadata, but ends an instruction with "; a.c:3:7".
  Location locateByComment(StringRef Line) const;

private:
  Location placeIn(StringRef Folder, StringRef File, StringRef Line,
                   StringRef Column) const;

  llvm::StringMap<StringRef> Nodes;
  /// Null for a file that cannot be read.
  mutable llvm::StringMap<std::shared_ptr<const Source>> Opened;
};

} // namespace mirfix
