#include "llc/CompileCommand.h"

#include "llc/LlcOptions.h"
#include "source/Lines.h"
#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mirfix {

/// Splits a command line at its blanks, minding quotes. Nothing is expanded.
static std::vector<std::string> splitCommand(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Words) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> All;
  for (const std::string &Word : Words)
    All.push_back(Word.c_str());
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .expandResponseFiles(All))
    return Failure;
  return std::vector<std::string>(All.begin(), All.end());
}

static bool fromJSON(const json::Value &Entry, CompileCommand &Command,
                     json::Path Where) {
  json::ObjectMapper Fields(Entry, Where);
  std::string Line;
  if (!Fields || !Fields.map("directory", Command.Folder) ||
      !Fields.map("file", Command.File) ||
      !Fields.mapOptional("arguments", Command.Words) ||
      !Fields.mapOptional("command", Line))
    return false;
  if (Command.Words.empty())
    Command.Words = splitCommand(Line);
  if (Command.Words.empty())
    Where.report("expected a command or arguments");
  return !Command.Words.empty();
}

Expected<std::vector<CompileCommand>>
readCompileCommands(Expected<Source> Text) {
  if (!Text)
    return Text.takeError();
  auto Commands = json::parse<std::vector<CompileCommand>>(
      withoutBOM(Text->text()), "entries");
  if (!Commands)
    return failure("the compile database is damaged: {}",
                   toString(Commands.takeError()));
  for (CompileCommand &Each : *Commands) {
    Each.Folder =
        resolvedPath(Each.Folder, sys::path::parent_path(Text->path()));
    Each.File = resolvedPath(Each.File, Each.Folder);
  }
  erase_if(*Commands, [](const CompileCommand &Each) {
    std::string Kind = sys::path::extension(Each.File).lower();
    return Kind == ".s" || Kind == ".asm";
  });
  return Commands;
}

constexpr StringRef Launchers[] = {"ccache", "sccache", "distcc", "icecc",
                                   "buildcache"};

/// The options of -cc1 that name an output, in the next word or after a '='.
constexpr StringRef Outputs[] = {"-o",
                                 "-coverage-notes-file",
                                 "-dependency-dot",
                                 "-dependency-file",
                                 "-diagnostic-log-file",
                                 "-fmodule-output",
                                 "-fthin-link-bitcode",
                                 "-ftime-trace",
                                 "-header-include-file",
                                 "-module-dependency-dir",
                                 "-opt-record-file",
                                 "-serialize-diagnostic-file",
                                 "-split-dwarf-output",
                                 "-stack-usage-file",
                                 "-stats-file"};

constexpr StringRef ForLTO[] = {"-flto",
                                "-flto-unit",
                                "-funified-lto",
                                "-ffat-lto-objects",
                                "-fwhole-program-vtables",
                                "-fvirtual-function-elimination"};

/// A build may use the plugin itself, and LLVM takes no option twice.
static bool isForPlugin(StringRef Option, StringRef Value) {
  return (Option == "-load" && Value.ends_with("mirfix-plugin.so")) ||
         (Option == "-mllvm" && Value.ltrim('-').starts_with("mirfix-"));
}

static std::string inputOf(ArrayRef<std::string> Words) {
  for (const std::string &Word : reverse(Words.drop_front()))
    if (sys::fs::is_regular_file(Word))
      return Word;
  return Words.back();
}

ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Words) {
  while (Words.size() > 1 &&
         is_contained(Launchers, sys::path::filename(Words[0])))
    Words = Words.drop_front();
  return Words;
}

std::vector<std::string> dryRunOf(ArrayRef<std::string> Words) {
  std::vector<std::string> Result;
  for (size_t I = 0; I < Words.size(); ++I) {
    // The driver deletes the file of -MJ even in a dry run. The others split
    // the compile into jobs that need each other's files.
    StringRef Word = Words[I];
    if (Word == "-MJ")
      ++I;
    else if (!Word.starts_with("-MJ") && !Word.starts_with("-save-temps") &&
             !Word.starts_with("--save-temps") &&
             !Word.starts_with("-fembed-bitcode") &&
             Word != "-no-integrated-cpp")
      Result.push_back(Words[I]);
  }
  Result.insert(find(Result, "--"), "-###");
  return Result;
}

std::vector<std::vector<std::string>> frontEndLines(StringRef Printed) {
  std::vector<std::vector<std::string>> Lines;
  while (!Printed.empty())
    if (StringRef Line = takeLine(Printed); Line.contains("\" \"-cc1\" "))
      Lines.push_back(splitCommand(Line));
  return Lines;
}

std::optional<ClangJob> divertedJob(ArrayRef<std::string> Words,
                                    StringRef Scratch) {
  ClangJob Job;
  bool Generates = false;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I], Name = Word.split('=').first;
    bool HasNext = I + 1 < Words.size();
    if (HasNext && isForPlugin(Word, Words[I + 1])) {
      ++I;
    } else if (is_contained(Outputs, Name) && Name != Word) {
      Job.Words.push_back(formatted("{}={}/{}", Name, Scratch, I));
    } else if (is_contained(Outputs, Word) && HasNext) {
      Job.Words.push_back(Words[I]);
      Job.Words.push_back(formatted("{}/{}", Scratch, ++I));
    } else if (is_contained(ForLTO, Name)) {
      Job.WasLTO |= Name == "-flto";
    } else if (Word == "-emit-llvm" || Word == "-emit-llvm-bc") {
      Generates = true;
      Job.Words.emplace_back("-S");
    } else if (Word != "-fcolor-diagnostics") {
      Generates |= Word == "-emit-obj" || Word == "-S";
      Job.Words.push_back(Words[I]);
    }
  }
  if (!Generates)
    return std::nullopt;
  Job.Input = inputOf(Job.Words);
  // The line of a crash report has no -o, and would write beside its input.
  Job.Words.insert(Job.Words.end(), {"-o", formatted("{}/code", Scratch)});
  return Job;
}

bool runsLlc(ArrayRef<std::string> Command) {
  return !Command.empty() && sys::path::filename(Command[0]).contains("llc");
}

Expected<LlcJob> llcJobOf(ArrayRef<std::string> Command) {
  Expected<std::vector<std::string>> Words = expandResponseFiles(Command);
  if (!Words)
    return Words.takeError();
  LlcJob Job{{Command[0]}};
  for (size_t I = 1; I < Words->size(); ++I) {
    std::string Word = (*Words)[I];
    if (takesValue(Word) && I + 1 < Words->size())
      Word += "=" + (*Words)[++I];
    StringRef Name = Word.starts_with("-") ? optionName(Word) : "";
    // A word may also be the value of an option that only this llc knows.
    if (Name.empty() &&
        (Word == "-" ||
         (sys::fs::exists(Word) && !sys::fs::is_directory(Word)) ||
         is_contained({".ll", ".bc", ".mir"}, sys::path::extension(Word))))
      Job.Input = Word;
    else if (Name != "o" && !Name.ends_with("-output") &&
             !Name.ends_with("-output-file") && Name != "time-trace-file" &&
             !Name.starts_with("mirfix-") &&
             !Word.ends_with("mirfix-plugin.so"))
      Job.Words.push_back(Word);
  }
  return Job;
}

} // namespace mirfix
