#include "llc/CompileCommand.h"

#include "source/Lines.h"
#include "support/Format.h"
#include "system/Paths.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace mirfix {

std::vector<std::string> splitCommand(StringRef Line) {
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

} // namespace mirfix
