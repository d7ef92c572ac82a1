#include "report/Baseline.h"

#include "report/Json.h"
#include "source/Lines.h"
#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr int64_t FormatVersion = 3;
constexpr size_t MaxNesting = 64;

/// An entry as it is stored.
using StoredEntry = std::array<std::string, 7>;
constexpr StringLiteral Keys[] = {"path",        "function", "rule", "register",
                                  "instruction", "read",     "pass"};

StoredEntry storedForm(const BaselineEntry &Entry) {
  const auto &[Rule, Register, Opcode] = Entry.Key;
  std::string Instruction = instructionText(Opcode, Entry.Operands);
  return {Entry.Path,  Entry.Function,
          Rule,        Register,
          Instruction, Entry.Read == Instruction ? "" : Entry.Read,
          Entry.Pass};
}

BaselineEntry entryOf(const StoredEntry &Stored) {
  const auto &[Path, Function, Rule, Register, Instruction, Read, Pass] =
      Stored;
  auto [Opcode, Operands] = StringRef(Instruction).split(' ');
  return {Path,
          Function,
          {Rule, Register, Opcode.str()},
          Operands.take_front(LongestOperands).str(),
          Read.empty() ? Instruction : Read,
          Pass};
}

std::string storedPath(StringRef Path, StringRef BaselinePath) {
  StringRef Folder = sys::path::parent_path(BaselinePath);
  return validText(
      Path == "-" ? "-" : relativePath(Path, Folder.empty() ? "." : Folder));
}

/// With the finding's read of that index, or its own instruction if it has
/// none.
BaselineEntry entryFor(const std::string &Path, const Diagnostic &Found,
                       size_t Index = 0) {
  std::string Read = Found.Reads.empty() ? "" : validText(Found.Reads[Index]);
  return entryOf(
      {Path, validText(Found.Function), Found.Key.Rule, Found.Key.Register,
       Found.IsKnownByReads
           ? Read
           : validText(instructionText(Found.Key.Opcode, Found.Operands)),
       Read, validText(Found.Blame.Pass)});
}

Expected<BaselineEntry> readEntry(const json::Value &Element, int64_t Version) {
  const json::Object *Object = Element.getAsObject();
  if (!Object)
    return failure("is no object");
  StoredEntry Stored;
  for (auto [Key, Field] : zip(Keys, Stored)) {
    if ((Version == 1 && Key == "pass") || (Version < 3 && Key == "read"))
      continue;
    if (std::optional<StringRef> Value = Object->getString(Key))
      Field = *Value;
    else if (Version == 1 || Key == "rule" || Object->get(Key))
      return failure("has no text for '{}'", StringRef(Key));
  }
  BaselineEntry Entry = entryOf(Stored);
  if (Version < 3)
    Entry.Read.clear();
  if (Version == 1)
    return Entry;
  // A misspelt key must not widen the entry to a whole pass.
  for (const auto &Member : *Object)
    if (!is_contained(Keys, StringRef(Member.first)))
      return failure("has the unknown key '{}'", Member.first.str());
  if (Entry.Pass.empty() ? Entry.Path.empty() || !Object->get("function")
                         : (Entry.Path.empty() && !Entry.Function.empty()))
    return failure("needs 'path' and 'function', or 'pass' without 'function'");
  if (!Entry.Pass.empty() && (Version == 2 || !Object->get("function")) &&
      !(Entry.Key.Register + Entry.Key.Opcode + Entry.Read).empty())
    return failure("is for a whole 'pass', so it takes no 'register', "
                   "'instruction' or 'read'");
  return Entry;
}

/// LLVM's JSON parser recurses, and would run out of stack.
bool isNestedTooDeeply(StringRef Text) {
  size_t Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MaxNesting; ++At) {
    char C = Text[At];
    At += InString && C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (Depth && (C == ']' || C == '}'));
  }
  return Depth > MaxNesting;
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
  {
    JsonWriter Out(Stream);
    Out.attribute("version", FormatVersion);
    Out.objects("entries", Entries, writeBaselineEntry,
                /*WithEmptyKeys=*/false);
  }
  return Text;
}

void writeBaselineEntry(JsonWriter &Out, const BaselineEntry &Entry,
                        bool WithEmptyKeys) {
  StoredEntry Stored = storedForm(Entry);
  for (auto [Key, Field] : zip(Keys, Stored))
    if (WithEmptyKeys || !Field.empty() || Key == "function" || Key == "rule")
      Out.attribute(Key, Field);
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
  Code.clear();
  return Path = storedPath(File, BaselinePath);
}

/// What an entry and a finding must share, beside function, rule and pass.
struct BaselineFilter::Likeness {
  enum Part { Nothing, Opcode, Whole } Instruction, Read;
  bool Register = true;

  BaselineEntry keyOf(BaselineEntry Entry) const {
    if (Instruction != Whole)
      Entry.Operands.clear();
    if (Instruction == Nothing)
      Entry.Key.Opcode.clear();
    if (Read != Whole)
      Entry.Read =
          Entry.Read.substr(0, Read == Opcode ? Entry.Read.find(' ') : 0);
    if (!Register)
      Entry.Key.Register.clear();
    return Entry;
  }
};

/// If so, they were not edited, and a finding on others is another fault.
bool BaselineFilter::isStillThere(const BaselineEntry &Entry) {
  const std::set<uint64_t> &Hashes = Code[{Entry.Function, Entry.Pass}];
  return Hashes.contains(xxh3_64bits(Entry.Read)) &&
         Hashes.contains(
             xxh3_64bits(instructionText(Entry.Key.Opcode, Entry.Operands)));
}

/// Sets the findings that get an entry to null.
void BaselineFilter::match(const Likeness &How,
                           std::vector<const Diagnostic *> &Open) {
  std::map<BaselineEntry, std::vector<decltype(Unused)::iterator>> Offered;
  for (auto Entry = Unused.lower_bound(entryOf({Path}));
       Entry != Unused.end() && Entry->Path == Path; ++Entry)
    // Only a new compile allocates registers anew.
    if (!Entry->Read.empty() && (How.Register || !Entry->Pass.empty()) &&
        (How.Instruction == Likeness::Whole || !isStillThere(*Entry)))
      Offered[How.keyOf(*Entry)].push_back(Entry);
  // An edit may put another read before the one that is listed.
  for (size_t Index = 0; Index != (How.Register ? MaxReads : 1); ++Index)
    for (const Diagnostic *&Found : Open) {
      if (!Found || Offered.empty() || (Index && Index >= Found->Reads.size()))
        continue;
      auto Like = Offered.find(How.keyOf(entryFor(Path, *Found, Index)));
      if (Like == Offered.end() || Like->second.empty())
        continue;
      Unused.erase(Like->second.back());
      Like->second.pop_back();
      Found = nullptr;
    }
}

/// For entries without a read: those of formats 1 and 2, of a whole pass, and
/// of a finding on no instruction.
bool BaselineFilter::matchWide(const Diagnostic &Found) {
  const auto &[Rule, Register, Opcode] = Found.Key;
  std::string Function = validText(Found.Function),
              Pass = validText(Found.Blame.Pass);
  auto HidesWholePass = [&](const std::string &In) {
    BaselineEntry Wide{In, "", {Rule, "", ""}, "", "", Pass};
    if (Pass.empty() || !All.contains(Wide))
      return false;
    Unused.erase(Wide);
    return true;
  };
  auto UsesUp = [&](const BaselineEntry &Entry) {
    return !Unused.extract(Entry).empty();
  };
  // The narrowest entry goes first. Without an instruction, one of the first
  // format may belong to a finding that has no pass.
  BaselineEntry First{Path, Function, Found.Key, validText(Found.Operands),
                      "",   ""};
  return (!Opcode.empty() && UsesUp(First)) ||
         UsesUp({Path, Function, {Rule, Register, ""}, "", "", Pass}) ||
         HidesWholePass(Path) ||
         (!Pass.empty() &&
          UsesUp({Path, Function, {Rule, "", ""}, "", "", Pass})) ||
         UsesUp(First) || HidesWholePass("");
}

void BaselineFilter::removeKnown(std::vector<Diagnostic> &Findings) {
  using enum Likeness::Part;
  static constexpr Likeness BestFirst[] = {
      {Whole, Whole},
      {Whole, Nothing},
      {Opcode, Whole},
      {Opcode, Opcode},
      {Opcode, Nothing},
      {Nothing, Whole},
      {Opcode, Opcode, /*Register=*/false}};
  std::vector<const Diagnostic *> Open;
  for (const Diagnostic &Found : Findings) {
    Open.push_back(&Found);
    Code[{validText(Found.Function), validText(Found.Blame.Pass)}].insert(
        Found.Code.begin(), Found.Code.end());
  }
  for (const Likeness &How : BestFirst)
    match(How, Open);
  std::vector<Diagnostic> New;
  for (auto [Found, IsOpen] : zip(Findings, Open))
    if (IsOpen && !matchWide(Found))
      New.push_back(std::move(Found));
  Findings = std::move(New);
}

void applyBaseline(Report &Findings, ArrayRef<BaselineEntry> Entries,
                   StringRef BaselinePath) {
  Findings.HasBaseline = true;
  BaselineFilter Known(Entries, BaselinePath);
  // For each file that was checked, the functions that were not.
  std::map<std::string, std::set<StringRef>> Skipped;
  for (FileReport &File : Findings.Files) {
    const std::string &Path = Known.enter(File.Path);
    size_t Found = File.Findings.size();
    Known.removeKnown(File.Findings);
    Findings.Known += Found - File.Findings.size();
    if (!File.Checked)
      continue;
    std::set<StringRef> &Functions = Skipped[Path];
    for (const Skip &Each : File.Skipped)
      Functions.insert(Each.Function);
  }
  // Another run, or another machine, may be checking the other files.
  for (const BaselineEntry &Entry : Known.unused())
    if (auto File = Skipped.find(Entry.Path);
        File != Skipped.end() && !File->second.contains(Entry.Function))
      Findings.Stale.push_back(Entry);
}

} // namespace mirfix
