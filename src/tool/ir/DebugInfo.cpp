#include "ir/DebugInfo.h"

#include "ir/Scanner.h"
#include "syntax/BareNames.h"
#include "system/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mirfix {

/// As "!3" for "scope:" in "!DILocation(line: 1, scope: !3)".
static StringRef fieldOf(StringRef Node, StringRef Label) {
  while (!Node.empty())
    if (StringRef Token = takeToken(Node); Token.consume_front(Label))
      return Token.empty() ? takeToken(Node) : Token;
  return {};
}

Location DebugInfo::placeIn(StringRef Folder, StringRef File, StringRef Line,
                            StringRef Column) const {
  Location Place;
  if (File.empty() || !to_integer(Line, Place.Line, 10))
    return {};
  if (!to_integer(Column, Place.Column, 10) || !Place.Column)
    Place.Column = 1;
  SmallString<128> Path(sys::path::is_absolute(File) ? "" : Folder), Here;
  sys::path::append(Path, File);
  sys::path::remove_dots(Path);
  auto [Known, IsNew] = Opened.try_emplace(Path);
  std::shared_ptr<const Source> &Text = Known->second;
  if (IsNew && sys::fs::is_regular_file(Path))
    if (auto Code = expectedToOptional(Source::read(Path)))
      Text = std::make_shared<Source>(std::move(*Code));
  if (StringRef Row = Text ? Text->line(Place.Line) : "";
      Place.Column <= Row.size())
    Place = Text->locate(Row.substr(Place.Column - 1, 0));
  // Annotations need a path from the repository's root, where CI runs.
  Place.Path =
      sys::fs::current_path(Here) ? Path.str().str() : shortPath(Path, Here);
  return Place;
}

DebugInfo::DebugInfo(StringRef Text) {
  while (!Text.empty())
    if (StringRef Line = takeLine(Text).ltrim(); Line.starts_with("!"))
      if (StringRef Name = takeToken(Line); isNext(Line, '='))
        Nodes[Name] = Line;
}

Location DebugInfo::locate(StringRef Operand) const {
  StringRef Name = Operand.drop_until([](char C) { return C == '!'; });
  StringRef Node = Name.contains('(') ? Name : Nodes.lookup(Name);
  StringRef Scope = Nodes.lookup(fieldOf(Node, "scope:"));
  StringRef File = Nodes.lookup(fieldOf(Scope, "file:"));
  return placeIn(unescaped(fieldOf(File, "directory:").trim('"')),
                 unescaped(fieldOf(File, "filename:").trim('"')),
                 fieldOf(Node, "line:"), fieldOf(Node, "column:"));
}

Location DebugInfo::locateByComment(StringRef Line) const {
  StringRef Place = Line.rsplit("; ").second.split(" @[").first.trim();
  auto [Front, Last] = Place.rsplit(':');
  auto [File, Row] = Front.rsplit(':');
  return Row.empty() ? placeIn("", Front, Last, "")
                     : placeIn("", File, Row, Last);
}

} // namespace mirfix
