#include "source/Lines.h"

namespace mirfix {

constexpr char Escape = '\x1b';

StringRef skipEscapes(StringRef Text) {
  while (Text.consume_front({&Escape, 1})) {
    if (Text.consume_front("]")) { // A link or a title, up to BEL or "ESC \".
      Text = Text.drop_until([](char C) { return C == '\a' || C == Escape; });
      Text.consume_front("\a");
      continue;
    }
    char FirstFinal = Text.consume_front("[") ? '@' : '0';
    Text = Text.drop_while([&](char C) { return C < FirstFinal; }).substr(1);
  }
  return Text;
}

StringRef withoutColours(StringRef Line, std::string &Storage) {
  if (!Line.contains(Escape))
    return Line;
  Storage.clear();
  while (!(Line = skipEscapes(Line)).empty()) {
    StringRef Text = Line.substr(0, Line.find(Escape));
    Storage += Text;
    Line = Line.substr(Text.size());
  }
  return Storage;
}

} // namespace mirfix
