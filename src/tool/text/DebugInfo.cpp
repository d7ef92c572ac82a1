#include "text/DebugInfo.h"

#include "system/Paths.h"
#include "text/Escapes.h"
#include "text/Lines.h"
#include "text/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mirfix {
namespace {

/// As "!3" for "scope" in "!DILocation(line: 1, scope: !3)".
StringRef fieldOf(StringRef Node, StringRef Key) {
  for (StringRef Rest = Node.split('(').second; !Rest.empty();) {
    auto [Name, Value] = Rest.split(':');
    Value = Value.ltrim();
    // LLVM writes a quote inside a string as \22.
    size_t End = Value.find_first_of(
        ",)", Value.starts_with("\"") ? Value.find('"', 1) : 0);
    if (Name.trim() == Key)
      return Value.take_front(End).trim();
    Rest = Value.substr(End).substr(1);
  }
  return {};
}

Location placeIn(StringRef Folder, StringRef File, StringRef Line,
                 StringRef Column) {
  Location Place;
  if (File.empty() || !to_integer(Line, Place.Line, 10))
    return {};
  if (!to_integer(Column, Place.Column, 10) || !Place.Column)
    Place.Column = 1;

  // Annotations need a path from the repository's root, where CI runs.
  SmallString<128> Path(sys::path::is_absolute(File) ? "" : Folder), Here;
  sys::path::append(Path, File);
  sys::path::remove_dots(Path);
  Place.Path =
      sys::fs::current_path(Here) ? Path.str().str() : shortPath(Path, Here);

  if (!sys::fs::is_regular_file(Path))
    return Place;
  if (auto Code = expectedToOptional(Source::read(Path))) {
    StringRef Rest = withoutBOM(Code->text()), Own;
    unsigned Left = Place.Line;
    for (; Left && !Rest.empty(); --Left)
      Own = takeLine(Rest);
    if (!Left && Place.Column <= Own.size())
      Place.SourceLine = Own;
  }
  return Place;
}

} // namespace

DebugInfo::DebugInfo(StringRef Text) {
  while (!Text.empty())
    if (StringRef Line = takeLine(Text).ltrim(); Line.starts_with("!")) {
      auto [Name, Node] = Line.split('=');
      Nodes[Name.rtrim()] = Node;
    }
}

Location DebugInfo::locate(StringRef Operand) const {
  StringRef Name = Operand.drop_until([](char C) { return C == '!'; });
  StringRef Node = Name.contains('(') ? Name : Nodes.lookup(Name);
  StringRef Scope = Nodes.lookup(fieldOf(Node, "scope"));
  StringRef File = Nodes.lookup(fieldOf(Scope, "file"));
  return placeIn(unescaped(fieldOf(File, "directory").trim('"')),
                 unescaped(fieldOf(File, "filename").trim('"')),
                 fieldOf(Node, "line"), fieldOf(Node, "column"));
}

Location locateByComment(StringRef Line) {
  StringRef Place = Line.rsplit("; ").second.split(" @[").first.trim();
  auto [Front, Last] = Place.rsplit(':');
  auto [File, Row] = Front.rsplit(':');
  return Row.empty() ? placeIn("", Front, Last, "")
                     : placeIn("", File, Row, Last);
}

} // namespace mirfix
