#include "source/Scalars.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace mirfix {

bool isYAMLFiller(StringRef Line) {
  StringRef Content = skipBlanks(Line);
  return Content.empty() || Content[0] == '#' || Line.starts_with("%YAML") ||
         Line.starts_with("%TAG");
}

StringRef keyOf(StringRef Line) {
  bool IsQuoted = Line.starts_with("'") || Line.starts_with("\"");
  StringRef Key = Line.substr(IsQuoted).take_while(
      [](char C) { return llvm::isAlnum(C) || C == '_' || C == '-'; });
  StringRef After = Line.substr(Key.size() + (IsQuoted ? 2 : 0));
  return isMarker(skipBlanks(After), ":") ? Key : "";
}

StringRef scalarAt(StringRef Line) {
  Line = skipBlanks(Line);
  while (Line.starts_with("!") || Line.starts_with("&"))
    Line = skipBlanks(Line.drop_until(isBlank));
  if (Line.starts_with("#"))
    return Line.take_front(0);
  if (!Line.starts_with("'") && !Line.starts_with("\""))
    return Line.substr(0, std::min(Line.find(" #"), Line.find("\t#"))).rtrim();
  for (size_t At = 1; At < Line.size(); ++At) {
    if (Line.substr(At).starts_with(Line[0] == '"' ? "\\" : "''"))
      ++At;
    else if (Line[At] == Line[0])
      return Line.take_front(At + 1);
  }
  return Line;
}

std::string scalarValue(StringRef Written) {
  namespace yaml = llvm::yaml;
  std::string Text = Written.str();
  if (Text.find_first_of("'\"|>") != 0)
    return Text;
  llvm::SourceMgr Buffers;
  Buffers.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Buffers);
  yaml::Node *Root = Stream.begin()->getRoot();
  llvm::SmallString<64> Storage;
  if (auto *Scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(Root))
    return Scalar->getValue(Storage).str();
  if (auto *Block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(Root))
    return Block->getValue().str();
  return Text;
}

} // namespace mirfix
