// Known faults that should not fail a run. An entry has no line, operand or
// opcode, so it outlives work on the function.

#pragma once

#include "model/Report.h"
#include "support/LLVM.h"

#include <set>

namespace mirfix {

/// Paths are stored as seen from the folder of the baseline.
std::string writeBaseline(const Report &Findings, StringRef BaselinePath);

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Text);

/// An entry hides one finding or, without a function, all of its pass and rule.
class BaselineFilter {
public:
  BaselineFilter(ArrayRef<BaselineEntry> Entries, StringRef BaselinePath)
      : BaselinePath(BaselinePath), All(Entries.begin(), Entries.end()),
        Unused(Entries.begin(), Entries.end()) {}

  /// The next findings are in this file. Returns its path as entries have it.
  const std::string &enter(StringRef File);
  /// Uses up the entry that hides the finding.
  bool hides(const Diagnostic &Found);
  const std::multiset<BaselineEntry> &unused() const { return Unused; }

private:
  std::string BaselinePath, Path;
  std::set<BaselineEntry> All;
  std::multiset<BaselineEntry> Unused;
};

/// Takes out the findings that the entries hide. An entry that hides none in
/// what was checked is stale.
void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath);

} // namespace mirfix
