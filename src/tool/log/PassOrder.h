// Which pass made each dump of a log, and whether the log shows that no other
// ran since the function's dump before it.
//
// No banner says whether it comes from -print-after-all or -print-after=a,b.
// Two dumps count as neighbours if
//   - they are before and after the same pass,
//   - the log has banners of their kind for more passes than anyone lists, or
//   - they are from -print-changed, and no pass between them was filtered out.
//     A quiet log does not say that, so it must start at instruction selection.
// A pass that prints no banner at all goes unnoticed, but for the outliner.

#pragma once

#include "source/Documents.h"

namespace mirfix {

/// A banner, a dump, or a dump with its banner.
struct LogEntry {
  Banner Head;
  std::optional<size_t> Dump;
};

/// Fills in the pass and the place of each of \p Dumps.
void placeDumps(ArrayRef<LogEntry> Entries,
                llvm::MutableArrayRef<FunctionDocument> Dumps);

} // namespace mirfix
