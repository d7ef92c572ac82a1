// The formats of the report. They print, and decide nothing.

#pragma once

#include "report/Report.h"
#include "rules/Rule.h"

#include <map>

namespace mirfix {

struct Totals {
  explicit Totals(const Report &Findings);

  size_t Files = 0, Functions = 0, Skipped = 0, Unchecked = 0, Problems = 0;
  size_t Errors = 0, Warnings = 0, Repaired = 0, Assumed = 0, Refused = 0;
  size_t Runs = 0, RunsLeftOut = 0;
  std::map<std::string, size_t> ByRule, RunsByReason;
  ReadCounts Reads;
  std::vector<PassReads> ByPass;
};

StringRef nameOf(Severity Level);
StringRef nameOf(Grade Trust);

/// Where a finding is shown: at the source line if it has one, and the MIR is
/// then the first note.
const Location &placeOf(const Diagnostic &Found);
std::vector<Remark> notesOf(const Diagnostic &Found);

/// The problems of the files. One that comes again and again at some line
/// stands once, with its count and its next places.
std::vector<Remark> distinctProblems(ArrayRef<FileReport> Files);

/// What the file has to say beside its findings: the skipped functions, of
/// which those that share a reason have one note, what went unchecked, and its
/// notes.
std::vector<Remark> notesOf(const FileReport &File);

/// ":3:7", or nothing for a file as a whole.
std::string lineAndColumn(const Location &Where);

/// "repair (safe): remove 'killed'", and whether it was made.
std::string describeRepair(const Diagnostic &Found);
std::string describeCulprit(const Culprit &Blame);
/// The instructions on both sides of the pass and the commands, as whole lines.
std::string describeEvidence(const Culprit &Blame);
Remark staleNote(const BaselineEntry &Entry);
std::string summaryOf(const Report &Findings);
std::string explain(const Rule &Explained);
/// What `mirfix rules` prints: the rule of this name, or a table of all.
Expected<std::string> describeRules(StringRef Name);

/// With control characters written as escapes, so that they stay text.
std::string printable(StringRef Text);

// In clang's style. The stream says whether to use colour.
void writeProblems(raw_ostream &Out, ArrayRef<FileReport> Files);
void writeText(raw_ostream &Out, const Report &Findings);

void writeJson(raw_ostream &Out, const Report &Findings);
void writeSarif(raw_ostream &Out, const Report &Findings, StringRef Version);
void writeGitHub(raw_ostream &Out, const Report &Findings);

} // namespace mirfix
