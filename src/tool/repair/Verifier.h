// What LLVM's own parser and verifier say of repaired code, or said in a log.

#pragma once

#include "mir/InputFile.h"
#include "mirfix/Check.h"

namespace mirfix {

/// The verifier's time and memory grow with blocks times virtual registers.
bool isTooLargeToVerify(const llvm::MachineFunction &MF);

/// Whether the loader has kept all that the verifier needs. Generic
/// instructions lack their memory operands.
bool canVerify(const llvm::MachineFunction &MF);

/// Two forms of a function's document.
struct Rewrite {
  std::string Before, After;
};

/// For each rewrite, a quote of what the verifier says more often after it.
/// Empty if there is none, or if it crashes, which readAsLlc then tells.
std::vector<std::string> newComplaints(Loader &Functions,
                                       ArrayRef<Rewrite> Rewrites);

struct LlcAnswer {
  std::string Complaint; ///< The first; empty if it takes the file.
  std::string Function;  ///< If the verifier names one.
  std::string Crash;     ///< How it ended, if it gave no answer.

  bool accepts() const { return Complaint.empty() && Crash.empty(); }
};

/// Parses and verifies a whole file as `llc -run-pass=none` does.
LlcAnswer readAsLlc(StringRef Text, const TargetSpec &Target);

/// Passes on what LLVM's verifier says in a log and no finding covers, so that
/// the log of a failed compile is never called clean.
void quoteComplaints(InputFile &Log, const CheckOptions &Rules,
                     FileReport &Report);

} // namespace mirfix
