#include "repair/Complaints.h"

#include "check/Checker.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirfix {
namespace {

bool isAboutLiveness(StringRef Message) {
  for (StringRef Words : {"undef", "kill", "live", "without a def", "dominate",
                          "PHI", "successor", "register defs"})
    if (Message.contains_insensitive(Words))
      return true;
  return false;
}

/// Whether a finding in the function is about the same block and register.
bool covers(const Finding &Found, const Complaint &Said,
            const LoadedFunction &Loaded, Loader &Functions) {
  auto IsThere = [&](Site Where) {
    return Where.Block < Loaded.Origin.BlockIds.size() &&
           Loaded.Origin.BlockIds[Where.Block] == Said.Block;
  };
  const TargetRegisterInfo &TRI = *Loaded.MF->getSubtarget().getRegisterInfo();
  auto IsNamed = [&](StringRef Name) {
    Register Reg = Functions.physicalRegister(Said.Register),
             Other = Functions.physicalRegister(Name);
    return Reg && Other ? TRI.regsOverlap(Reg, Other)
                        : Name.split('.').first == Said.Register;
  };
  return Found.Level == Severity::Error && isAboutLiveness(Said.Message) &&
         (!Said.Block || IsThere(Found.Where) ||
          any_of(Found.Reads, IsThere)) &&
         (Said.Register.empty() ||
          any_of(split(Found.Register, ", "), IsNamed));
}

Diagnostic quote(const Source &Log, const Complaint &Said) {
  Diagnostic Quote;
  Quote.Rule = "verifier";
  Quote.Function = Said.Function;
  Quote.Block = Said.Block.value_or(0);
  Quote.Register = Said.Register;
  Quote.Message = formatted("LLVM's verifier says '{}'", Said.Message);
  Quote.Where = Log.locate(Said.Message);
  if (!Said.Instruction.empty())
    Quote.Notes.push_back(
        {Log.locate(Said.Instruction), "of this instruction"});
  Quote.RepairSummary = "mirfix has no finding of its own for this";
  // A baseline keeps the message where it would keep an instruction.
  auto [First, Rest] = Said.Message.split(' ');
  Quote.Key = {Quote.Rule,
               Quote.Register.starts_with('%') ? "%" : Quote.Register,
               First.str()};
  Quote.Operands = Rest;
  return Quote;
}

} // namespace

void quoteComplaints(InputFile &Log, const CheckOptions &Rules,
                     FileReport &Report) {
  for (const Complaint &Said : Log.Docs.StrayComplaints)
    Report.Findings.push_back(quote(Log.Text, Said));
  for (const FunctionDocument &Dump : Log.Docs.Functions) {
    if (Dump.Complaints.empty())
      continue;
    LoadedFunction Loaded = Log.Functions->load(Dump);
    std::vector<Finding> Findings;
    if (Loaded.MF && Loaded.MF->getRegInfo().tracksLiveness()) {
      Analyses Facts(*Loaded.MF, Loaded.Origin);
      Findings = Checker(RuleOptions{Rules}).run(Facts).Findings;
    }
    for (const Complaint &Said : Dump.Complaints)
      if (none_of(Findings, [&](const Finding &Found) {
            return covers(Found, Said, Loaded, *Log.Functions);
          }))
        Report.Findings.push_back(quote(Log.Text, Said));
  }
}

} // namespace mirfix
