// Reads what LLVM's verifier prints.

#include "log/Log.h"
#include "syntax/Statements.h"

namespace mirfix {

static std::string firstRegister(StringRef Text) {
  Text = Text.substr(Text.find_first_of("$%"));
  StringRef Rest = Text.substr(1);
  StringRef Name = takeName(Rest);
  return Name.empty() || Name == "bb" ? ""
                                      : Text.take_front(Name.size() + 1).str();
}

std::optional<Complaint> scanComplaint(StringRef Line, StringRef Rest) {
  if (!Line.consume_front(ComplaintStart))
    return std::nullopt;
  Complaint Said;
  Said.Message = Line.rsplit(" ***").first;
  while ((Line = skipBlanks(takeLine(Rest))).consume_front("- ")) {
    auto [Key, Value] = Line.split(':');
    Value = Value.trim();
    if (Key == "function")
      Said.Function = Value;
    else if (Key == "instruction")
      Said.Instruction = Value;
    else if (unsigned Id = 0; Key == "basic block" &&
                              Value.consume_front("%bb.") &&
                              !Value.consumeInteger(10, Id))
      Said.Block = Id;
    else if (Key.starts_with("operand") || Key.ends_with("register"))
      Said.Register = firstRegister(Value);
  }
  // Two complaints name their register in a sentence.
  if (Line.starts_with("Virtual register "))
    Said.Register = firstRegister(Line);
  else if (Line.contains(" not found to be live out"))
    Said.Register = "$" + Line.split(' ').first.lower();
  return Said;
}

std::vector<Complaint> complaintsIn(StringRef Printed) {
  std::vector<Complaint> All;
  while (!(Printed = Printed.substr(Printed.find(ComplaintStart))).empty()) {
    StringRef Line = takeLine(Printed);
    All.push_back(*scanComplaint(Line, Printed));
  }
  return All;
}

} // namespace mirfix
