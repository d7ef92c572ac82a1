// What a compiler prints as it dies: a reason, a stack dump, or both.
//
//   LLVM ERROR: Incomplete scavenging after 2nd pass
//   llc: File.cpp:12: void f(): Assertion `Reg && "no register"' failed.
//   Stack dump:
//   2.	Running pass 'If Converter' on function '@f'

#include "log/Log.h"
#include "source/Lines.h"

namespace mirfix {

// After the last of each list LLVM goes on, and fails at the end.
constexpr StringRef BeforeReason[] = {FatalErrorStart, BackEndErrorStart,
                                      "error: <unknown>:0:0: "};
constexpr StringRef StartsReason[] = {
    "Assertion `", "Assertion '",
    "Assertion failed: ", "ran out of registers during"};

static StringRef reasonOn(StringRef Line, StringRef Previous) {
  for (StringRef Start : BeforeReason)
    if (Line.contains(Start))
      return Line.split(Start).second;
  for (StringRef Start : StartsReason)
    if (Line.contains(Start))
      return Line.substr(Line.find(Start));
  if (Line.contains("UNREACHABLE executed"))
    return Previous.empty() || Previous.starts_with("#") ? Line : Previous;
  return {};
}

/// The new pass manager has other quotes, and no '@'.
static void readStackEntry(StringRef Entry, Crash &Into) {
  auto [Pass, Unit] = Entry.rsplit(" on ");
  Into.Pass = Pass.trim("'\"");
  StringRef Function = Unit.split("function ").second.trim("'");
  Function.consume_front("@");
  Into.Function = Function.trim('"');
}

void CrashScanner::scan(StringRef Line) {
  Line = Line.trim();
  StringRef Before = std::exchange(Previous, Line);
  // A printed module or a test may only quote such words.
  if (Line.contains(" c\"") || Line.starts_with("!") || Line.contains("CHECK"))
    return;
  StringRef Reason = reasonOn(Line, Before);
  bool StartsStack = Line.ends_with("Stack dump:");
  if (!Reason.empty() || (StartsStack && (!IsInCrash || HasStackDump))) {
    Crashes.push_back({Line, Reason.str()});
    IsInCrash = true;
    HasStackDump = false;
  }
  HasStackDump |= StartsStack;
  if (StringRef Entry = Line.split("Running pass ").second;
      IsInCrash && HasStackDump && !Entry.empty())
    readStackEntry(Entry, Crashes.back());
}

std::optional<Crash> crashIn(StringRef Printed) {
  CrashScanner Scanner;
  while (!Printed.empty())
    Scanner.scan(takeLine(Printed));
  if (Scanner.Crashes.empty())
    return std::nullopt;
  return Scanner.Crashes[0];
}

} // namespace mirfix
