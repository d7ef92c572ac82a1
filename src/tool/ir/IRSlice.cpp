#include "ir/IRSlice.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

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
    StringRef Line = takeLine(Pending.back());
    if (Pending.back().empty())
      Pending.pop_back();
    for (StringRef Name; !(Name = takeReference(Line)).empty();) {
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
