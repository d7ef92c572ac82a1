// Reads a compiler's log.

#pragma once

#include "source/Documents.h"
#include "source/InputKind.h"

namespace mirfix {

// The words by which a line of LLVM's is known, whatever precedes them.
constexpr llvm::StringLiteral BannerStart = "*** IR Dump ";
constexpr llvm::StringLiteral VerifierBannerStart = "# After ";

/// The log with blanks in place of margins, colours, the marks of a diff and
/// the lines that it deletes, so that all else keeps its line and column. Only
/// what follows a colour in the midst of a line moves left. Returns nothing if
/// the log is plain already.
std::optional<std::string> plainLog(StringRef Log);

/// \p Text has been through plainLog.
Documents scanLog(StringRef Text);

/// \p Line is a line of a plain log, without the blanks around it.
std::optional<Banner> scanBanner(StringRef Line);

/// A banner, a dump, or a dump with its banner.
struct LogEntry {
  Banner Head;
  std::optional<size_t> Dump;
};

/// Fills in the pass and the place of each of \p Dumps.
void placeDumps(ArrayRef<LogEntry> Entries,
                llvm::MutableArrayRef<FunctionDocument> Dumps);

/// Reads the complaint that \p Line starts, if any. \p Rest follows that line.
std::optional<Complaint> scanComplaint(StringRef Line, StringRef Rest);

std::vector<Complaint> complaintsIn(StringRef Printed);

/// Takes the lines of a compiler's output in order, but for those of dumps.
class CrashScanner {
public:
  void scan(StringRef Line);
  /// What follows is no part of the last crash.
  void goOn() { IsInCrash = false; }

  std::vector<Crash> Crashes;

private:
  StringRef Previous;
  bool IsInCrash = false, HasStackDump = false;
};

/// The first, in the output of one compile.
std::optional<Crash> crashIn(StringRef Printed);

} // namespace mirfix
