#include "report/Baseline.h"

#include "report/Json.h"
#include "support/Format.h"
#include "system/Paths.h"
#include "text/Lines.h"

#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;

namespace mirfix {
namespace {

constexpr int64_t FormatVersion = 1;
constexpr size_t DeepestNesting = 64;

/// An entry as it is stored.
using Row = std::array<std::string, 5>;
constexpr StringLiteral Keys[] = {"path", "function", "rule", "register",
                                  "instruction"};

Row rowOf(const BaselineEntry &Entry) {
  const auto &[Rule, Register, Opcode] = Entry.Key;
  return {Entry.Path, Entry.Function, Rule, Register,
          Entry.Operands.empty() ? Opcode : Opcode + " " + Entry.Operands};
}

BaselineEntry entryOf(const Row &Stored) {
  const auto &[Path, Function, Rule, Register, Instruction] = Stored;
  auto [Opcode, Operands] = StringRef(Instruction).split(' ');
  return {Path, Function, {Rule, Register, Opcode.str()}, Operands.str()};
}

StringRef folderOf(StringRef BaselinePath) {
  StringRef Folder = sys::path::parent_path(BaselinePath);
  return Folder.empty() ? "." : Folder;
}

std::string storedPath(StringRef Path, StringRef BaselinePath) {
  return validText(Path == "-" ? "-"
                               : relativePath(Path, folderOf(BaselinePath)));
}

BaselineEntry entryFor(const std::string &Path, const Diagnostic &Found) {
  return {Path, validText(Found.Function), Found.Key,
          validText(Found.Operands)};
}

/// LLVM's JSON parser recurses, and would run out of stack.
bool isNestedTooDeeply(StringRef Text) {
  size_t Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= DeepestNesting; ++At) {
    char C = Text[At];
    At += InString && C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (Depth && (C == ']' || C == '}'));
  }
  return Depth > DeepestNesting;
}

} // namespace

std::string writeBaseline(const Report &Findings, StringRef BaselinePath) {
  std::vector<BaselineEntry> Entries;
  for (const FileReport &File : Findings.Files) {
    std::string Path = storedPath(File.Path, BaselinePath);
    for (const Diagnostic &Found : File.Findings)
      Entries.push_back(entryFor(Path, Found));
  }
  sort(Entries);

  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("version", FormatVersion);
    Out.attributeArray("entries", [&] {
      for (const BaselineEntry &Entry : Entries)
        writeBaselineEntry(Out, Entry);
    });
  });
  return Text + "\n";
}

void writeBaselineEntry(json::OStream &Out, const BaselineEntry &Entry) {
  Out.object([&] {
    Row Stored = rowOf(Entry);
    for (auto [Key, Field] : zip(Keys, Stored))
      Out.attribute(Key, Field);
  });
}

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Text) {
  if (isNestedTooDeeply(Text))
    return failure("this is no baseline: it is nested too deeply");
  Expected<json::Value> Parsed = json::parse(withoutBOM(Text));
  if (!Parsed)
    return failure("this is no baseline: bad JSON at [line:column] {}",
                   toString(Parsed.takeError()));
  const json::Object *Root = Parsed->getAsObject();
  std::optional<int64_t> Version =
      Root ? Root->getInteger("version") : std::nullopt;
  if (Version && *Version != FormatVersion)
    return failure("the baseline has format version {}, and this mirfix reads "
                   "only version {}; use a newer mirfix",
                   *Version, FormatVersion);
  const json::Array *List = Version ? Root->getArray("entries") : nullptr;
  if (!List)
    return failure("this is no baseline: it needs 'version' and 'entries'; "
                   "--write-baseline makes one");

  std::vector<BaselineEntry> Entries;
  for (const json::Value &Element : *List) {
    Row Stored;
    const json::Object *Own = Element.getAsObject();
    for (auto [Key, Field] : zip(Keys, Stored)) {
      std::optional<StringRef> Value = Own ? Own->getString(Key) : std::nullopt;
      if (!Value)
        return failure("entry {} of the baseline has no text for '{}'",
                       Entries.size() + 1, StringRef(Key));
      Field = *Value;
    }
    Entries.push_back(entryOf(Stored));
  }
  return Entries;
}

void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath) {
  Findings.HasBaseline = true;
  std::multiset<BaselineEntry> Unused(Entries.begin(), Entries.end());
  std::map<std::string, const FileReport *> Checked;
  for (FileReport &File : Findings.Files) {
    std::string Path = storedPath(File.Path, BaselinePath);
    Checked[Path] = &File;
    erase_if(File.Findings, [&](const Diagnostic &Found) {
      bool IsKnown = !Unused.extract(entryFor(Path, Found)).empty();
      Findings.Known += IsKnown;
      return IsKnown;
    });
  }
  // Another run, or another machine, may be checking the other files.
  for (const BaselineEntry &Entry : Unused) {
    auto File = Checked.find(Entry.Path);
    if (File != Checked.end() && File->second->Checked &&
        none_of(File->second->Skipped, [&](const Skip &Each) {
          return Each.Function == Entry.Function;
        }))
      Findings.Stale.push_back(Entry);
  }
}

} // namespace mirfix
