// Known faults that should not fail a run. An entry has no line and no number
// of a block or a virtual register, and follows its instruction through edits.

#pragma once

#include "report/Report.h"

#include <map>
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
  /// Takes out the findings that are known, and uses up their entries. Give a
  /// function's findings together, so that each entry goes to the most like it.
  void removeKnown(std::vector<Diagnostic> &Findings);

  const std::multiset<BaselineEntry> &unused() const { return Unused; }

private:
  struct Likeness;
  void match(const Likeness &How, std::vector<const Diagnostic *> &Open);
  bool isStillThere(const BaselineEntry &Entry);
  bool matchWide(const Diagnostic &Found);

  std::string BaselinePath, Path;
  std::set<BaselineEntry> All;
  std::multiset<BaselineEntry> Unused;
  /// Diagnostic::Code in this file, by function and pass.
  std::map<std::pair<std::string, std::string>, std::set<uint64_t>> Code;
};

/// Takes out the findings that the entries hide. An entry that hides none in
/// what was checked is stale.
void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath);

} // namespace mirfix
