// What LLVM says between dumps: its verifier's complaints, and banners. These
// are the banners of the legacy pass manager and of the new one:
//
//   # *** IR Dump After If Converter (if-converter) ***:
//   *** IR Dump After If Converter (if-converter) on f filtered out ***
//   ; *** IR Dump Before 47-MachineCSEPass on f ***
//   *** IR Dump After MachineCSEPass on f omitted because no change ***
//   # After If Converter

#include "log/Log.h"
#include "syntax/Statements.h"

namespace mirfix {

std::optional<Banner> scanBanner(StringRef Line) {
  Banner Result;
  if (Line.consume_front(VerifierBannerStart)) {
    Result.Type = Banner::Verified;
    Result.Pass = Line.rtrim(':');
    return Result;
  }
  bool IsLegacy = Line.consume_front("# ");
  bool IsComment = IsLegacy || Line.consume_front("; ");
  if (!Line.consume_front(BannerStart))
    return std::nullopt;
  Line = Line.substr(0, Line.rfind(" ***"));
  if (Line.consume_front("Before "))
    Result.Type = Banner::Before;
  else if (!Line.consume_front("After "))
    return std::nullopt;
  else if (Line.consume_back(" omitted because no change"))
    Result.Type = Banner::Unchanged;
  else if (Line.consume_back(" filtered out"))
    Result.Type = Banner::Filtered;
  else
    Result.Type = Banner::After;

  // A title may have an "on" of its own.
  size_t Close = Line.find(") on ");
  size_t On = Close != StringRef::npos ? Close + 1 : Line.rfind(" on ");
  if (!IsLegacy && On != StringRef::npos) {
    Result.Function = Line.substr(On + 4);
    Line = Line.take_front(On);
    if (Result.Type == Banner::After && !IsComment)
      Result.Type = Banner::Changed;
  }

  if (Line.consume_back(")")) {
    auto [Title, Argument] = Line.rsplit('(');
    Result.IsArgument = !Argument.empty() && !Argument.contains(' ');
    Line = Argument.empty() ? Title.rtrim() : Argument;
  } else if (StringRef Name = Line.drop_while(llvm::isDigit);
             Name.consume_front("-")) {
    Line = Name;
  }
  Result.Pass = Line;
  return Result;
}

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
