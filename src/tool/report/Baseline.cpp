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

constexpr int64_t FormatVersion = 2;
constexpr size_t DeepestNesting = 64;

/// An entry as it is stored.
using Row = std::array<std::string, 6>;
constexpr StringLiteral Keys[] = {"path",     "function",    "rule",
                                  "register", "instruction", "pass"};

Row rowOf(const BaselineEntry &Entry) {
  const auto &[Rule, Register, Opcode] = Entry.Key;
  return {Entry.Path,
          Entry.Function,
          Rule,
          Register,
          Entry.Operands.empty() ? Opcode : Opcode + " " + Entry.Operands,
          Entry.Pass};
}

BaselineEntry entryOf(const Row &Stored) {
  const auto &[Path, Function, Rule, Register, Instruction, Pass] = Stored;
  auto [Opcode, Operands] = StringRef(Instruction).split(' ');
  return {Path,
          Function,
          {Rule, Register, Opcode.str()},
          Operands.take_front(LongestOperands).str(),
          Pass};
}

StringRef folderOf(StringRef BaselinePath) {
  StringRef Folder = sys::path::parent_path(BaselinePath);
  return Folder.empty() ? "." : Folder;
}

std::string storedPath(StringRef Path, StringRef BaselinePath) {
  return validText(Path == "-" ? "-"
                               : relativePath(Path, folderOf(BaselinePath)));
}

/// Edits change registers too, but without a pass nothing else tells faults
/// apart.
BaselineEntry entryFor(const std::string &Path, const Diagnostic &Found) {
  const std::string &Pass = Found.Blame.Pass;
  return {Path,
          validText(Found.Function),
          {Found.Key.Rule, Pass.empty() ? Found.Key.Register : "", ""},
          "",
          validText(Pass)};
}

BaselineEntry firstFormatEntryFor(const std::string &Path,
                                  const Diagnostic &Found) {
  return {Path, validText(Found.Function), Found.Key, validText(Found.Operands),
          ""};
}

Expected<BaselineEntry> readEntry(const json::Value &Element, int64_t Version) {
  const json::Object *Own = Element.getAsObject();
  if (!Own)
    return failure("is no object");
  Row Stored;
  for (auto [Key, Field] : zip(Keys, Stored)) {
    if (Version == 1 && Key == "pass")
      continue;
    if (std::optional<StringRef> Value = Own->getString(Key))
      Field = *Value;
    else if (Version == 1 || Key == "rule" || Own->get(Key))
      return failure("has no text for '{}'", StringRef(Key));
  }
  BaselineEntry Entry = entryOf(Stored);
  if (Version == 1)
    return Entry;
  // A misspelt key must not widen the entry to a whole pass.
  for (const auto &Member : *Own)
    if (!is_contained(Keys, StringRef(Member.first)))
      return failure("has the unknown key '{}'", Member.first.str());
  if (Entry.Pass.empty() ? Entry.Path.empty() || !Own->get("function")
                         : (Entry.Path.empty() && !Entry.Function.empty()))
    return failure("needs 'path' and 'function', or 'pass' without 'function'");
  if (!Entry.Pass.empty() && !(Entry.Key.Register + Entry.Key.Opcode).empty())
    return failure("has a 'pass', so it takes no 'register' or 'instruction'");
  return Entry;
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
        Out.object([&] {
          Row Stored = rowOf(Entry);
          for (auto [Key, Field] : zip(Keys, Stored))
            if (!Field.empty() || Key == "function" || Key == "rule")
              Out.attribute(Key, Field);
        });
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
  if (Version && (*Version < 1 || *Version > FormatVersion))
    return failure("the baseline has format version {}, and this mirfix reads "
                   "only versions 1 to {}; use a newer mirfix",
                   *Version, FormatVersion);
  const json::Array *List = Version ? Root->getArray("entries") : nullptr;
  if (!List)
    return failure("this is no baseline: it needs 'version' and 'entries'; "
                   "--write-baseline makes one");

  std::vector<BaselineEntry> Entries;
  for (const json::Value &Element : *List) {
    Expected<BaselineEntry> Entry = readEntry(Element, *Version);
    if (!Entry)
      return failure("entry {} of the baseline {}", Entries.size() + 1,
                     toString(Entry.takeError()));
    Entries.push_back(std::move(*Entry));
  }
  return Entries;
}

const std::string &BaselineFilter::enter(StringRef File) {
  return Path = storedPath(File, BaselinePath);
}

bool BaselineFilter::hides(const Diagnostic &Found) {
  auto HidesWholePass = [&](const std::string &In) {
    BaselineEntry Wide = entryFor(In, Found);
    Wide.Function.clear();
    if (Wide.Pass.empty() || !All.contains(Wide))
      return false;
    Unused.erase(Wide);
    return true;
  };
  auto UsesUp = [&](const BaselineEntry &Entry) {
    return !Unused.extract(Entry).empty();
  };
  // The narrowest entry goes first. Without an instruction, one of the first
  // format may belong to a finding that has no pass.
  BaselineEntry Old = firstFormatEntryFor(Path, Found);
  return (!Old.Key.Opcode.empty() && UsesUp(Old)) || HidesWholePass(Path) ||
         UsesUp(entryFor(Path, Found)) || UsesUp(Old) || HidesWholePass("");
}

void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath) {
  Findings.HasBaseline = true;
  BaselineFilter Known(Entries, BaselinePath);
  // For each file that was checked, the functions that were not.
  std::map<std::string, std::set<StringRef>> Skipped;
  for (FileReport &File : Findings.Files) {
    const std::string &Path = Known.enter(File.Path);
    Findings.Known +=
        std::erase_if(File.Findings, [&](const Diagnostic &Found) {
          return Known.hides(Found);
        });
    if (!File.Checked)
      continue;
    std::set<StringRef> &Own = Skipped[Path];
    for (const Skip &Each : File.Skipped)
      Own.insert(Each.Function);
  }
  // Another run, or another machine, may be checking the other files.
  for (const BaselineEntry &Entry : Known.unused())
    if (auto File = Skipped.find(Entry.Path);
        File != Skipped.end() && !File->second.contains(Entry.Function))
      Findings.Stale.push_back(Entry);
}

} // namespace mirfix
