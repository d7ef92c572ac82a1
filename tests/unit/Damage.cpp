#include "Generator.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace mirfix::test {
namespace {

struct Token {
  size_t Begin, End; ///< Of the register's name.
  size_t LineBegin, LineEnd;
  StringRef Flags, Line;
  bool IsDef, IsLiveIn;
};

std::vector<Token> findRegisters(StringRef Text, const Machine &Target) {
  std::vector<Token> Found;
  for (size_t At = Text.find("body:");
       (At = Text.find_first_of("$%", At + 1)) != StringRef::npos;) {
    StringRef Name = Text.slice(At, Text.find_if_not(llvm::isAlnum, At + 1));
    if (!(Name[0] == '%' && llvm::isDigit(Name[1])) &&
        Name != Target.Condition && !llvm::is_contained(Target.Halves, Name) &&
        !llvm::is_contained(Target.Pairs, Name))
      continue;
    size_t LineBegin = Text.rfind('\n', At) + 1,
           LineEnd = Text.find('\n', At) + 1;
    StringRef Flags = Text.slice(Text.find_last_of(",\n", At) + 1, At);
    bool IsResult = Text.slice(At, LineEnd).contains(" = ");
    StringRef Line = Text.slice(LineBegin, LineEnd);
    Found.push_back({At, At + Name.size(), LineBegin, LineEnd, Flags, Line,
                     IsResult || Flags.contains("implicit-def"),
                     Line.contains("liveins:")});
  }
  return Found;
}

bool addFlag(std::string &Text, const Token &At, bool OnDef) {
  if (At.IsLiveIn || At.IsDef != OnDef || At.Flags.contains("killed") ||
      At.Flags.contains("dead") || At.Flags.contains("undef"))
    return false;
  Text.insert(At.Begin, OnDef ? "dead " : "killed ");
  return true;
}

bool dropFlag(std::string &Text, const Token &At, StringRef Flag) {
  size_t Offset = At.Flags.find(Flag);
  if (Offset != StringRef::npos)
    Text.erase(At.Begin - At.Flags.size() + Offset, Flag.size());
  return Offset != StringRef::npos;
}

bool dropLiveIn(std::string &Text, const Token &At) {
  if (!At.IsLiveIn || Text[At.End] == ':')
    return false;
  if (!At.Line.contains(','))
    Text.erase(At.LineBegin, At.Line.size());
  else
    Text.erase(Text[At.End] == ',' ? At.Begin : At.Begin - 2,
               At.End - At.Begin + 2);
  return true;
}

bool narrowLiveIn(std::string &Text, const Token &At, const Machine &Target) {
  if (!At.IsLiveIn || Text[At.End] == ':' ||
      !llvm::is_contained(Target.Pairs,
                          Text.substr(At.Begin, At.End - At.Begin)))
    return false;
  Text.insert(At.End, ":0x5555555555555555");
  return true;
}

bool deleteDef(std::string &Text, const Token &At, bool OnlyPlaceholder) {
  if (!At.IsDef || At.Line.contains("BUNDLE") ||
      At.Line.starts_with("      ") ||
      (OnlyPlaceholder && !At.Line.contains("IMPLICIT_DEF")))
    return false;
  Text.erase(At.LineBegin, At.Line.size());
  return true;
}

bool useOtherRegister(std::string &Text, const Token &At, const Machine &Target,
                      Dice &Random) {
  std::string Name = Text.substr(At.Begin, At.End - At.Begin);
  for (const auto *Class : {&Target.Halves, &Target.Pairs})
    if (!At.IsDef && !At.IsLiveIn && llvm::is_contained(*Class, Name)) {
      Text.replace(At.Begin, Name.size(), Random.pick(*Class));
      return true;
    }
  return false;
}

/// Lists the register in the block that mentions it.
bool addLiveIn(std::string &Text, const Token &At) {
  if (At.IsLiveIn || Text[At.Begin] != '$')
    return false;
  size_t Label = Text.rfind("\n  bb.", At.Begin);
  Text.insert(Text.find('\n', Label + 1) + 1,
              "    liveins: " + Text.substr(At.Begin, At.End - At.Begin) +
                  "\n");
  return true;
}

bool dropOldValue(std::string &Text, const Token &At) {
  std::string Name = Text.substr(At.Begin, At.End - At.Begin);
  if (At.IsDef || !At.Flags.starts_with(" implicit ") ||
      !At.Line.contains(Name + " = "))
    return false;
  size_t Comma = At.Begin - At.Flags.size() - 1;
  Text.erase(Comma, At.End - Comma);
  return true;
}

bool isVirtualResult(StringRef Text, const Token &At) {
  return At.IsDef && Text[At.Begin] == '%' && Text[At.End] == ':';
}

bool addUndefToDef(std::string &Text, const Token &At) {
  if (!isVirtualResult(Text, At) || At.Flags.contains("undef"))
    return false;
  Text.insert(At.Begin, "undef ");
  return true;
}

bool repeatDef(std::string &Text, const Token &At) {
  if (!isVirtualResult(Text, At))
    return false;
  Text.insert(At.LineEnd, At.Line.str());
  return true;
}

/// Drops the input, or repeats it for the entry block.
bool changePhiInput(std::string &Text, const Token &At, bool Drops) {
  if (At.IsDef || !At.Line.contains("PHI") || !At.Flags.trim().empty() ||
      (!Drops && At.Line.contains("%bb.0")))
    return false;
  size_t Block = Text.find("%bb.", At.End), Comma = Text.rfind(',', At.Begin);
  if (Drops)
    Text.erase(Comma, Text.find_first_of(",\n", Block) - Comma);
  else
    Text.insert(At.LineEnd - 1, Text.substr(Comma, Block - Comma) + "%bb.0");
  return true;
}

/// Of the two that the register's block has.
bool dropSuccessor(std::string &Text, const Token &At, Dice &Random) {
  size_t List = Text.find("successors: ", Text.rfind("\n  bb.", At.Begin));
  size_t Comma = Text.find_first_of(",\n", List);
  if (List > At.Begin || Text[Comma] != ',')
    return false;
  size_t First = Text.find('%', List);
  if (Random.chance(50))
    Text.erase(First, Comma + 2 - First);
  else
    Text.erase(Comma, Text.find('\n', Comma) - Comma);
  return true;
}

bool apply(unsigned Kind, std::string &Text, const Token &At,
           const Machine &Target, Dice &Random) {
  switch (Kind) {
  case 0:
    return addFlag(Text, At, /*OnDef=*/false);
  case 1:
    return dropLiveIn(Text, At);
  case 2:
    return narrowLiveIn(Text, At, Target);
  case 3:
    return addFlag(Text, At, /*OnDef=*/true);
  case 4:
  case 5:
    return deleteDef(Text, At, Kind == 4);
  case 6:
    return dropFlag(Text, At, "undef ");
  case 7:
    return dropFlag(Text, At, "internal ");
  case 8:
    return addLiveIn(Text, At);
  case 9:
    return dropOldValue(Text, At);
  case 10:
    return addUndefToDef(Text, At);
  case 11:
    return repeatDef(Text, At);
  case 12:
  case 13:
    return changePhiInput(Text, At, Kind == 12);
  case 14:
    // It rules out every repair, so it is kept rare.
    return Random.chance(1) && dropSuccessor(Text, At, Random);
  default:
    return useOtherRegister(Text, At, Target, Random);
  }
}

} // namespace

void damage(std::string &Text, const Machine &Target, bool OnlyAnnotations,
            Dice &Random) {
  std::vector<Token> Tokens = findRegisters(Text, Target);
  for (unsigned Kinds = 0; Kinds != 20 && !Tokens.empty(); ++Kinds) {
    unsigned Kind = Random.below(OnlyAnnotations ? 3 : 16);
    for (unsigned Tries = 0; Tries != 30; ++Tries)
      if (apply(Kind, Text, Random.pick(Tokens), Target, Random))
        return;
  }
}

} // namespace mirfix::test
