#include "ir/IRExcerpt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirfix {

static bool isTypeDefinition(StringRef Text) {
  return takeToken(Text).starts_with("%") && takeToken(Text) == "=" &&
         takeToken(Text) == "type";
}

/// Such as `!0 = !{i32 1, !"target-abi", !"lp64"}`.
static bool isModuleFlag(StringRef Text) {
  return Text.starts_with("!") && Text.contains('{') &&
         (Text.contains("!\"target-abi\"") ||
          Text.contains("!\"override-stack-"));
}

/// Whether an entity to keep may start on this line, which most do not.
static bool isWorthReading(StringRef Line, StringRef Onward) {
  if (Line.empty() || Line[0] == ';' || Line[0] == '#')
    return false;
  if (Line[0] == '!')
    return isModuleFlag(Line);
  // Another entity may follow the end of a body.
  if (Line.drop_back().contains('}'))
    return true;
  if (Line[0] == '%') {
    // Most are instructions, which need not be split into tokens.
    StringRef Value = skipBlanks(Line.split('=').second);
    return (Value.empty() || !llvm::isLower(Value[0]) ||
            Value.starts_with("type") || Line.starts_with("%\"")) &&
           isTypeDefinition(Onward);
  }
  return hasSigil(Line) || Line.starts_with("de") ||
         Line.starts_with("attributes") || Line.starts_with("target") ||
         Line.starts_with("source_filename") || Line.starts_with("module") ||
         Line.starts_with("/*");
}

/// The header at the front of \p Text, without what refers to things that the
/// projection lacks.
static std::string selfContained(StringRef Text) {
  std::string Kept;
  bool IsNamed = false, IsInData = false;
  while (!Text.empty() && (!IsNamed || IsInData || !isNext(Text, '{'))) {
    const char *Begin = Text.begin();
    StringRef Group = takeGroup(Text);
    IsNamed |= Group.starts_with("@");
    if (Group == "prefix" || Group == "prologue" || Group == "personality")
      IsInData = Group != "personality";
    // An attachment's name is followed by `!7`, `!{}` or `!DIFile()`.
    bool IsAttachment = Group.starts_with("!");
    if (IsAttachment ? takeToken(Text).find_first_of("0123456789") != 1
                     : Group == "comdat" && isNext(Text, '('))
      takeGroup(Text);
    if (!IsAttachment && Group != "comdat" && !IsInData)
      Kept += between(Begin, Text.begin());
  }
  return Kept;
}

/// What stands for an entity in the projection. Empty if nothing does.
static std::string projected(StringRef Entity) {
  StringRef Rest = Entity, First = takeToken(Rest);
  if (First == "define")
    return selfContained(Entity) + " { unreachable }";
  if (First == "declare" &&
      !takeGlobalName(Rest).ltrim("@\"").starts_with("llvm."))
    return selfContained(Entity);
  if (First == "attributes" || isTypeDefinition(Entity) || isModuleFlag(Entity))
    return Entity.str();
  return First.starts_with("@") ? First.str() + " = external global i8" : "";
}

static std::string without(const llvm::Regex &Pattern, std::string Text) {
  while (Pattern.match(Text))
    Text = Pattern.sub("", Text);
  return Text;
}

/// An entity that is only referred to, without what would bring in the debug
/// info of the whole module.
static std::string outlineOf(const IREntity &Entity) {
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

/// Whether \p Text takes the address of a block of \p Function.
static bool takesBlockOf(StringRef Text, StringRef Function) {
  return Text.contains(("blockaddress(" + Function + ",").str());
}

std::string projectIR(StringRef IR) {
  std::string Result;
  SmallVector<StringRef> Flags;
  StringRef Uncounted = IR;
  size_t SourceLine = 0, ResultLine = 0;
  for (StringRef Rest = IR; !Rest.empty();) {
    StringRef Onward = skipBlanks(Rest);
    if (!isWorthReading(skipBlanks(takeLine(Rest)), Onward))
      continue;
    do {
      StringRef Entity = takeEntity(Onward);
      std::string Text = projected(Entity);
      if (Text.empty())
        continue;
      // memchr is many times faster than counting.
      while ((Uncounted = Uncounted.substr(Uncounted.find('\n'))).begin() <
             Entity.begin()) {
        Uncounted = Uncounted.drop_front();
        ++SourceLine;
      }
      Result.append(std::max(SourceLine, ResultLine) - ResultLine, '\n');
      ResultLine = std::max(ResultLine, SourceLine) + llvm::count(Text, '\n');
      Result += ' ' + Text;
      if (isModuleFlag(Entity))
        Flags.push_back(takeToken(Entity));
    } while (!Onward.empty() && !skipBlanks(Onward).starts_with("\n") &&
             !skipBlanks(Onward).starts_with(";"));
    Rest = Onward;
  }
  if (!Flags.empty())
    Result += "\n!llvm.module.flags = !{" + llvm::join(Flags, ", ") + "}";
  return Result;
}

StringRef tripleOf(StringRef IR) {
  for (StringRef Rest = IR; !Rest.empty();) {
    StringRef Onward = Rest;
    StringRef Line = skipBlanks(takeLine(Rest));
    if (!Line.contains("target"))
      continue;
    while (Onward.begin() < Line.end())
      if (takeToken(Onward) == "target" && takeToken(Onward) == "triple" &&
          takeToken(Onward) == "=")
        return takeToken(Onward).trim('"');
    Rest = between(std::max(Rest.begin(), Onward.begin()), IR.end());
  }
  return {};
}

std::string sliceIR(StringRef IR, ArrayRef<StringRef> Functions,
                    StringRef Code) {
  std::vector<IREntity> Entities = entitiesOf(IR);
  llvm::StringMap<size_t> Unused;
  std::vector<std::string> Kept(Entities.size());
  std::vector<StringRef> Pending{Code};
  for (auto [Index, Each] : llvm::enumerate(Entities)) {
    // LLVM's verifier wants to see who takes a block's address.
    auto IsTaken = [Text = Each.Text](StringRef Function) {
      return takesBlockOf(Text, Function);
    };
    if (!Each.Name.empty() && !llvm::is_contained(Functions, Each.Name) &&
        (Code.empty() || llvm::none_of(Functions, IsTaken)))
      Unused[Each.Name] = Index;
    else if (!Each.Text.ltrim().starts_with("; Function Attrs"))
      Pending.push_back(Kept[Index] = Each.Text);
  }

  llvm::StringSet<> Addressed;
  for (StringRef Rest = IR;
       !(Rest = Rest.split("blockaddress(").second).empty();)
    Addressed.insert(takeToken(Rest));
  auto Keep = [&](StringRef Name) {
    if (auto Found = Unused.find(Name); Found != Unused.end()) {
      const IREntity &Entity = Entities[Found->second];
      bool NeedsBlocks = Addressed.contains(Name);
      Pending.push_back(Kept[Found->second] = NeedsBlocks ? Entity.Text.str()
                                                          : outlineOf(Entity));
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
