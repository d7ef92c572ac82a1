// The functions of a .mir file or of a compiler's log, as pieces of its text.

#pragma once

#include "source/Source.h"

namespace mirfix {

struct RunLine {
  StringRef Where;
  std::string Command; ///< With its continuation lines and definitions.
};

/// What a lit test says about how it is run.
struct TestScript {
  std::vector<RunLine> RunLines;
  bool IsExpectedToFail = false; ///< It has an XFAIL line.
  /// What a REQUIRES line asks for, other than asserts and targets.
  StringRef UnknownFeature;
};

/// The line by which a pass manager says what it prints, or does not print.
struct Banner {
  enum Kind {
    None,
    Before,
    After,
    Changed,   ///< After a pass, from -print-changed.
    Unchanged, ///< The pass ran and left the function as it was.
    Filtered,  ///< The pass ran, and what it did is not shown.
    Verified,  ///< The verifier's, which has only the pass's title.
  };

  Kind Type = None;
  StringRef Pass;
  StringRef Function;      ///< If it names one.
  bool IsArgument = false; ///< llc's -stop-after takes this name of the pass.

  bool hasNoDump() const { return Type == Unchanged || Type == Filtered; }
};

/// What LLVM's verifier writes after "*** Bad machine code".
struct Complaint {
  StringRef Message;
  StringRef Function;
  std::optional<unsigned> Block;
  StringRef Instruction;
  std::string Register; ///< Such as "$r0" or "%5", if it names one.

  /// The verifier says such things only of a register that is not reserved.
  bool provesUnreserved() const {
    return Message == "Using an undefined physical register";
  }
};

/// What a compiler has printed as it died.
struct Crash {
  StringRef Where;
  std::string Reason; ///< The error or assertion. A signal has none.
  StringRef Pass = {}, Function = {}; ///< From the stack dump; a pass's title.
};

/// Where a dump of a log stands among the passes; see log/PassOrder.cpp.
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

struct Documents : TestScript {
  bool IsLog = false;
  StringRef IR; ///< The embedded module. Of a log, its `target triple` line.
  std::vector<FunctionDocument> Functions;
  std::vector<Crash> Crashes;
  std::vector<Complaint> StrayComplaints; ///< Their dump is not in the log.
  std::vector<StringRef> StrayEnds;       ///< Their dump's start is not.
  std::optional<TextProblem> Problem;     ///< Why it is neither MIR nor a log.
};

/// Reads MIR, or says what else the text is. For a log, see log/Log.h.
Documents scanDocuments(StringRef Text);

std::vector<std::string> commandsOf(ArrayRef<RunLine> Lines);
/// Of IR or MIR.
TestScript scanTestScript(StringRef Text);

} // namespace mirfix
