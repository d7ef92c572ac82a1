#include "ir/IRSlice.h"

#include "source/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

/// The length of the string at the front of \p Text, or of what is left of its
/// line.
size_t stringLength(StringRef Text) {
  return std::min(Text.find_first_of("\"\n", 1), Text.size() - 1) + 1;
}

/// Removes from \p Text all up to the end of the next name, and returns that.
StringRef takeReference(StringRef &Text) {
  while (!(Text = Text.substr(Text.find_first_of("@%!#$\""))).empty()) {
    StringRef Rest = Text.drop_front();
    size_t Length = Text[0] == '"' ? stringLength(Text)
                    : Rest.starts_with("\"")
                        ? 1 + stringLength(Rest)
                        : 1 + Rest.take_while([](char C) {
                                    return llvm::isAlnum(C) ||
                                           StringRef("-$._").contains(C);
                                  })
                                  .size();
    StringRef Name = Text.take_front(Length);
    Text = Text.drop_front(Length);
    if (Name[0] != '"')
      return Name;
  }
  return {};
}

StringRef nameOf(StringRef Line) {
  bool IsFunction = Line.starts_with("define ") || Line.starts_with("declare ");
  if (!IsFunction && !Line.consume_front("attributes ") &&
      Line.find_first_of("@%!$") != 0)
    return {};
  StringRef Name = takeReference(Line);
  while (IsFunction && !Name.empty() && Name[0] != '@')
    Name = takeReference(Line);
  // Nothing refers to named metadata, such as the module's flags.
  return Name.starts_with("!") && Name.find_first_of("0123456789") != 1
             ? StringRef()
             : Name;
}

std::string without(const llvm::Regex &Pattern, std::string Text) {
  while (Pattern.match(Text))
    Text = Pattern.sub("", Text);
  return Text;
}

/// An entity that is only referred to, without what would bring in the debug
/// info of the whole module.
std::string outlineOf(const IREntity &Entity) {
  static const llvm::Regex Attachment(",? !dbg ![0-9]+");
  static const llvm::Regex List(
      ", (enums|retainedTypes|globals|imports|macros): ![0-9]+");
  if (Entity.Name.starts_with("!"))
    return Entity.Text.contains("!DICompileUnit(")
               ? without(List, Entity.Text.str())
               : Entity.Text.str();
  std::string Text = Entity.Header.empty()
                         ? Entity.Text.str()
                         : Entity.Header.str() + "{ unreachable }\n";
  // A variable's string may hold anything.
  size_t Tail = Entity.Text.ltrim().starts_with("@") ? Text.rfind('"') + 1 : 0;
  return Text.substr(0, Tail) + without(Attachment, Text.substr(Tail));
}

} // namespace

std::vector<IREntity> entitiesOf(StringRef IR) {
  std::vector<IREntity> Result;
  while (!IR.empty()) {
    StringRef Line = takeLine(IR), Name = nameOf(Line.ltrim()), Header;
    if (Line.ltrim().starts_with("define ") && !Name.empty()) {
      // The return type and the name may hold braces too.
      StringRef Back = between(Name.end(), Line.end());
      Header = between(Line.begin(), Back.substr(0, Back.rfind('{')).end());
      for (StringRef Last = Line.trim().take_back();
           !IR.empty() && Last != "}";)
        Last = takeLine(IR).trim();
    }
    Result.push_back({Name, between(Line.begin(), IR.begin()), Header});
  }
  return Result;
}

std::string sliceIR(StringRef IR, ArrayRef<StringRef> Functions,
                    StringRef Code) {
  std::vector<IREntity> Entities = entitiesOf(IR);
  llvm::StringMap<size_t> Unused;
  std::vector<std::string> Kept(Entities.size());
  std::vector<StringRef> Pending{Code};
  for (auto [Index, Each] : llvm::enumerate(Entities)) {
    if (!Each.Name.empty() && !llvm::is_contained(Functions, Each.Name))
      Unused[Each.Name] = Index;
    else if (!Each.Text.ltrim().starts_with("; Function Attrs"))
      Pending.push_back(Kept[Index] = Each.Text);
  }

  auto Keep = [&](StringRef Name) {
    if (auto Found = Unused.find(Name); Found != Unused.end()) {
      Pending.push_back(Kept[Found->second] =
                            outlineOf(Entities[Found->second]));
      Unused.erase(Found);
    }
  };
  while (!Pending.empty()) {
    StringRef Text = Pending.back();
    Pending.pop_back();
    for (StringRef Name; !(Name = takeReference(Text)).empty();) {
      Keep(Name);
      // A bare "comdat" means the one of the same name.
      if (Name.consume_front("@"))
        Keep("$" + Name.str());
    }
  }

  std::string Result;
  bool WasBlank = false;
  for (StringRef Text : Kept)
    if (bool IsBlank = Text.trim().empty();
        !Text.empty() && !(std::exchange(WasBlank, IsBlank) && IsBlank))
      Result += Text;
  return Result;
}

} // namespace mirfix
