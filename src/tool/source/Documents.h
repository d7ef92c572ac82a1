// Finds the functions in a .mir file or in a compiler's log.

#pragma once

#include "llc/RunLines.h"
#include "log/Banner.h"
#include "log/Complaint.h"
#include "source/Source.h"

#include <map>

namespace mirfix {

/// Where a dump of a log stands among the passes; see PassOrder.h.
struct DumpPlace {
  Banner Head;
  unsigned EarlierRuns = 0;       ///< Of the pass that made it.
  unsigned EarlierRunsOfHead = 0; ///< Of the pass that its banner names.
  bool MayLackRuns = false; ///< Those that changed nothing are not counted.
  bool IsFirst = false;     ///< Of its function, in one compile.
  bool IsNext = false; ///< No other pass ran since the function's last dump.
  bool IsOutlined = false; ///< But for the outliner, which changed it.
  bool IsFromIR = false;   ///< llc, given the IR, can stop at its pass.
};

/// One function: a YAML document, or a dump in a log.
struct FunctionDocument {
  StringRef Text;
  bool Closed = false; ///< An end marker or another document follows.

  // Only in logs.
  StringRef Pass; ///< The pass after which it was printed, if known.
  DumpPlace Place;
  /// The function's last dump in SSA form, up to this one.
  StringRef LastInSSA = {};
  /// The function's first dump with a final frame, up to this one.
  StringRef FirstWithPrologue = {};
  std::vector<Complaint> Complaints = {}; ///< The verifier's, about this dump.
};

struct Documents {
  bool IsLog = false;
  StringRef IR; ///< The embedded module. Of a log, its `target triple` line.
  std::vector<RunLine> RunLines;
  bool IsExpectedToFail = false; ///< It has an XFAIL line.
  std::vector<FunctionDocument> Functions;
  std::vector<Complaint> StrayComplaints; ///< Their dump is not in the log.
  std::vector<StringRef> StrayEnds;       ///< Their dump's start is not.
  std::optional<TextProblem> Problem;     ///< Why it is neither MIR nor a log.
};

Documents scanDocuments(StringRef Text);

/// Whether the text holds `# Machine code for function` dumps and is no MIR.
bool isLog(StringRef Text);
/// \p Text has been through plainLog.
Documents scanLog(StringRef Text);

/// A top-level key of a function's YAML document.
struct HeaderEntry {
  StringRef Key;
  StringRef Value; ///< Its first line, without a comment.
  StringRef Text;  ///< All its lines.
};

struct FunctionText {
  SmallVector<HeaderEntry, 40> Header;
  StringRef Name; ///< As written.
  StringRef Body; ///< Null if there is none.
  std::optional<TextProblem> Problem;
  /// By id, the names of stack objects that are no identifiers.
  std::map<unsigned, std::string> OddStackNames;

  // Only in logs.
  bool IsLog = false;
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
