// The forms, of the legacy pass manager and of the new one:
//
//   # *** IR Dump After If Converter (if-converter) ***:
//   *** IR Dump After If Converter (if-converter) on f filtered out ***
//   ; *** IR Dump Before 47-MachineCSEPass on f ***
//   *** IR Dump After MachineCSEPass on f omitted because no change ***
//   # After If Converter

#include "log/Log.h"

#include "llvm/ADT/StringExtras.h"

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

} // namespace mirfix
