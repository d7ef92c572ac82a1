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

/// The errors that mirfix finds in one dump.
class Errors {
public:
  Errors(Loader &Functions, const FunctionDocument &Dump,
         const CheckOptions &Rules)
      : Functions(Functions), Loaded(Functions.load(Dump)) {
    if (!Loaded.MF || !Loaded.MF->getRegInfo().tracksLiveness())
      return;
    Analyses Facts(*Loaded.MF, Loaded.Origin);
    Found = Checker(RuleOptions{Rules}).run(Facts).Findings;
    erase_if(Found,
             [](const Finding &Each) { return Each.Level != Severity::Error; });
  }

  bool cover(const Complaint &Said) const {
    return isAboutLiveness(Said.Message) &&
           any_of(Found, [&](const Finding &Each) {
             return (!Said.Block || reaches(Each, *Said.Block)) &&
                    (Said.Register.empty() || names(Each, Said.Register));
           });
  }

private:
  bool reaches(const Finding &Error, unsigned Block) const {
    auto IsThere = [&](Site Where) {
      return Where.Block < Loaded.Origin.BlockIds.size() &&
             Loaded.Origin.BlockIds[Where.Block] == Block;
    };
    return IsThere(Error.Where) || any_of(Error.Reads, IsThere);
  }

  bool names(const Finding &Error, StringRef Name) const {
    const TargetRegisterInfo &TRI =
        *Loaded.MF->getSubtarget().getRegisterInfo();
    Register Reg = Functions.physicalRegister(Name);
    return any_of(split(Error.Register, ", "), [&](StringRef Each) {
      Register Other = Functions.physicalRegister(Each);
      return Reg && Other ? TRI.regsOverlap(Reg, Other)
                          : Each.split('.').first == Name;
    });
  }

  Loader &Functions;
  LoadedFunction Loaded;
  std::vector<Finding> Found;
};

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
    Errors Found(*Log.Functions, Dump, Rules);
    for (const Complaint &Said : Dump.Complaints)
      if (!Found.cover(Said))
        Report.Findings.push_back(quote(Log.Text, Said));
  }
}

} // namespace mirfix
