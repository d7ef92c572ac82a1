#include "syntax/HeaderExcerpt.h"

namespace mirfix {

static bool hasDefaultValue(StringRef Line) {
  auto [Key, Rest] = Line.split(':');
  StringRef Value = skipBlanks(Rest);
  if (Value == "0")
    return Key == "offsetAdjustment" || Key == "stackSize" ||
           Key == "localFrameSize" || Key == "cvBytesOfCalleeSavedRegisters";
  return Value == "false" || Value == "''" || Value == "[]" || Value == "{}";
}

/// The fields of an object as llc writes them, which is in this order.
static bool readPlainSlot(StringRef Fields, StackObject &Slot) {
  auto Skip = [&](std::string_view Key) {
    size_t At = std::string_view(Fields).find(Key);
    Fields = At == StringRef::npos ? "" : Fields.substr(At + Key.size());
    return !Fields.empty();
  };
  if (!Skip(" type: "))
    return false;
  Slot.IsSpillSlot = Fields.starts_with("spill-slot,");
  if (!Slot.IsSpillSlot && !Fields.starts_with("default,"))
    return false;
  Slot.IsImmutable = Slot.IsFixed && Fields.contains("isImmutable: true");
  Slot.IsAliased = Slot.IsFixed && Fields.contains("isAliased: true");
  if (!Skip("offset: ") || Fields.consumeInteger(0, Slot.Offset) ||
      !Skip("size: ") || Fields.consumeInteger(0, Slot.Size) ||
      !Skip("alignment: ") || Fields.consumeInteger(0, Slot.Alignment) ||
      !Skip("stack-id: default,") || !Skip("callee-saved-register: '"))
    return false;
  Slot.SavesAt = Slot.Saves = Fields.split('\'').first;
  if (!Skip("callee-saved-restored: "))
    return false;
  Slot.IsRestored = Fields.starts_with("true,");
  if (!Slot.IsRestored && !Fields.starts_with("false,"))
    return false;
  return !Skip("local-offset: ") ||
         !Fields.consumeInteger(0, Slot.LocalOffset.emplace());
}

void HeaderExcerpt::addLines(StringRef Lines, size_t Indent,
                             bool DropsDefaults) {
  std::optional<size_t> SkipDeeperThan;
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines);
    StringRef Content = skipBlanks(Line);
    size_t Blanks = Line.size() - Content.size();
    if (Content.empty() || Content[0] == '#' || Content[0] == ';' ||
        (SkipDeeperThan && Blanks + (Content[0] == '-') > *SkipDeeperThan))
      continue;
    SkipDeeperThan.reset();
    // Their form has changed between releases, and they say nothing here.
    if (Content.starts_with("savePoint:") ||
        Content.starts_with("restorePoint:")) {
      SkipDeeperThan = Blanks;
    } else if (!DropsDefaults || !hasDefaultValue(Content)) {
      Starts.emplace_back(Text.size(), Content);
      Text += Line.substr(std::min(Indent, Blanks));
      Text += '\n';
    }
  }
}

void HeaderExcerpt::addStack(const HeaderEntry &Entry, size_t Indent) {
  constexpr llvm::StringLiteral Opening = "\n  - { id: ";
  // Each piece but the first is one object, from the end of the line before.
  for (StringRef Rest = Entry.Text; !Rest.empty();) {
    StringRef Object = Rest.substr(0, Rest.find(Opening, 1));
    Rest = Rest.drop_front(Object.size());
    StringRef Fields = Object;
    unsigned Id = 0;
    StringRef Name = takeObjectHead(Fields, Id);
    bool IsAsLLCWrites =
        Object.starts_with(Opening) && Name.data() &&
        Fields.rtrim().ends_with("debug-info-location: '' }") &&
        Fields.find('}') == Fields.rfind('}');
    if (StackObject Slot{Id, Entry.Key == "fixedStack"};
        IsAsLLCWrites && readPlainSlot(Fields, Slot)) {
      PlainSlots.push_back(Slot);
      continue;
    }
    // llc leaves a name with a comma unquoted, which is no valid YAML.
    if (Name.contains(',')) {
      addLines(between(Object.begin(), Name.begin()), Indent,
               /*DropsDefaults=*/false);
      Text.replace(Text.size() - 1, 1, "''");
      Object = between(Name.end(), Object.end());
    }
    size_t Debug =
        IsAsLLCWrites ? Object.find("debug-info-variable:") : StringRef::npos;
    addLines(Object.substr(0, Debug), Indent, /*DropsDefaults=*/false);
    if (Debug != StringRef::npos)
      Text.replace(Text.find_last_not_of(", \n") + 1, std::string::npos,
                   " }\n");
  }
}

/// Takes the list only if all of it is as llc writes it.
bool HeaderExcerpt::takeLiveIns(StringRef Lines) {
  if (takeLine(Lines) != "liveins:")
    return false;
  decltype(PlainLiveIns) Found;
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines);
    SmallVector<StringRef, 5> Parts;
    Line.split(Parts, '\'');
    if (Parts.size() != 5 || Parts[0] != "  - { reg: " ||
        Parts[2] != ", virtual-reg: " || Parts[4] != " }")
      return false;
    Found.emplace_back(Parts[1], skipBlanks(Line));
  }
  PlainLiveIns = std::move(Found);
  return true;
}

void HeaderExcerpt::add(const HeaderEntry &Entry) {
  size_t Indent = Entry.Text.take_while(isBlank).size();
  // For these, a value that is left out is not the same as false or empty.
  bool HasOtherDefaults = Entry.Key == "name" || Entry.Key == "isSSA" ||
                          Entry.Key == "noPhis" ||
                          Entry.Key == "calleeSavedRegisters";
  if ((!HasOtherDefaults && hasDefaultValue(Entry.Text.rtrim())) ||
      (Entry.Key == "liveins" && takeLiveIns(Entry.Text)))
    return;
  if (Entry.Key == "stack" || Entry.Key == "fixedStack")
    addStack(Entry, Indent);
  else
    addLines(Entry.Text, Indent,
             Entry.Key == "frameInfo" && !Entry.Value.starts_with("{"));
}

StringRef HeaderExcerpt::lineOf(const char *Where) const {
  size_t Offset = Where ? Where - Text.data() : 0;
  auto After = llvm::partition_point(
      Starts, [&](const auto &Start) { return Start.first <= Offset; });
  return After == Starts.begin() ? StringRef() : After[-1].second;
}

} // namespace mirfix
