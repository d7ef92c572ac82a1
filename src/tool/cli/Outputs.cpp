// Keeps a slip on the command line from destroying a file.

#include "blame/Explain.h"
#include "cli/Invocation.h"
#include "source/Documents.h"
#include "source/InputKind.h"
#include "source/Lines.h"
#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace fs = llvm::sys::fs;

namespace mirfix {
namespace {

constexpr StringRef MIR = "MIR", Log = "a log", Baseline = "a baseline",
                    TestOnIR = "a test", Other = "something else";

/// Empty for a file with nothing to lose. The name only counts where the
/// contents tell nothing, as in a file that is damaged.
StringRef kindOf(StringRef Path) {
  std::optional<Source> File = expectedToOptional(Source::read(Path));
  if (!File)
    return Other;
  StringRef Text = withoutBOM(File->text()).ltrim();
  if (Text.empty())
    return {};
  if (Text.starts_with("{") && Text.contains("\"version\"") &&
      Text.contains("\"entries\""))
    return Baseline;
  if (Text.starts_with("; RUN: llc ") &&
      (Text.contains("\n; After ") || Text.contains("\n; In ")))
    return TestOnIR;
  InputKind Kind = classifyInput(Text).Kind;
  if (Kind == InputKind::Log)
    return Log;
  auto HasLine = [&](StringRef Pattern) {
    return llvm::Regex(Pattern, llvm::Regex::Newline).match(Text);
  };
  if (Kind == InputKind::MIR && !scanDocuments(Text).Problem &&
      HasLine("^ *body *: *[|]"))
    return MIR;
  bool IsCode = Text.contains('\0') || Text[0] == '{' || Text[0] == '[' ||
                HasLine("^(define |declare |target |#include)");
  std::string Name = IsCode ? "" : resolvedPath(Path, ".");
  if (Name.ends_with(".mir"))
    return MIR;
  return Name.ends_with(".json") ? Baseline : Other;
}

std::string fileBehind(StringRef Path, const char *Stream) {
  return Path == "-" ? Stream : Path.str();
}

/// The same for all links to a file, and zero if there is none.
fs::UniqueID idOf(StringRef Input) {
  fs::UniqueID Id(0, 0);
  std::ignore = fs::getUniqueID(fileBehind(Input, "/dev/stdin"), Id);
  return Id;
}

std::vector<std::string> inputsOf(const Invocation &Asked) {
  const Project &Blamed = Asked.Blamed;
  std::vector<std::string> Inputs{Asked.Files.Before, Asked.Baseline,
                                  Asked.FileList, Blamed.Database};
  llvm::append_range(Inputs, Asked.Tables);
  for (const InputPath &File : expandPaths(Asked.Paths, {".mir"}))
    Inputs.push_back(File.Path);
  for (const InputPath &File : blamedFiles(Blamed.Paths))
    Inputs.push_back(File.Path);
  // A database in a pipe can be read only once.
  std::vector<Remark> Ignored;
  if (!Blamed.Command.empty() || fs::is_directory(Blamed.Database) ||
      fs::is_regular_file(Blamed.Database))
    for (const CompileCommand &Each : commandsOf(Blamed, Ignored))
      for (StringRef Word : Each.Words)
        Inputs.push_back(resolvedPath(Word.ltrim('@'), Each.Folder));
  return Inputs;
}

struct Guard {
  Error check(StringRef Path, ArrayRef<StringRef> Kinds) {
    std::string File = fileBehind(Path, "/dev/stdout");
    if (!fs::is_regular_file(File))
      return Error::success();
    bool Appends = namesDescriptor(File);
    if (Asked.Command == Invocation::Repair && !Appends &&
        idOf(Asked.Paths[0]) == idOf(File))
      return Error::success();
    if (Inputs.empty())
      for (const std::string &Input : inputsOf(Asked))
        Inputs.insert(idOf(Input));
    if (Inputs.contains(idOf(File)))
      return failure(
          "{} is an input, so it was not written; name another output", File);
    if (StringRef Kind = Appends ? "" : kindOf(File);
        !Kind.empty() && !is_contained(Kinds, Kind))
      return failure("{} was not written, because it holds {}, not {}; name "
                     "another output, or delete it first",
                     File, Kind, Kinds[0]);
    return Error::success();
  }

  Error checkRepair() {
    for (const std::string &Path : Asked.Paths)
      if (Asked.InPlace && namesDescriptor(Path))
        return failure("-i needs a file, not the stream {}", Path);
    if (Asked.InPlace || Asked.Output == "-" || !fs::exists(Asked.Output))
      return check(Asked.Output, {});
    // A repaired log is a log. A pipe cannot be asked what it holds.
    std::string Input = fileBehind(Asked.Paths[0], "/dev/stdin");
    if (!fs::is_regular_file(Input))
      return check(Asked.Output, {MIR, Log});
    return check(Asked.Output, kindOf(Input) == Log ? Log : MIR);
  }

  /// Which dumps will be saved is not known yet, so this takes all that may be.
  Error checkDumps() {
    for (const InputPath &File :
         expandPaths(Asked.DumpFolder, {".mir", ".log", ".ll"}))
      if (File.IsInFolder && isNameOfDump(File.Path))
        if (Error Refusal =
                check(File.Path, File.Path.ends_with(".mir")   ? MIR
                                 : File.Path.ends_with(".log") ? Log
                                                               : Other))
          return Refusal;
    return Error::success();
  }

  const Invocation &Asked;
  /// Listed only once an output turns out to exist.
  std::set<fs::UniqueID> Inputs = {};
};

} // namespace

Error checkOutputs(const Invocation &Asked) {
  Guard Outputs{Asked};
  if (Asked.Command == Invocation::Repair)
    return Outputs.checkRepair();
  if (Asked.Command == Invocation::Reduce)
    return Outputs.check(Asked.Output, {MIR, TestOnIR});
  if (Error Refusal = Outputs.check(Asked.NewBaseline, Baseline))
    return Refusal;
  return Outputs.checkDumps();
}

} // namespace mirfix
