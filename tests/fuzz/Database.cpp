// A compile database, and all that is made of its commands. None is run.

#include "Fuzz.h"

#include "llc/CompileCommand.h"
#include "llc/LlcOptions.h"

void mirfix::test::fuzzDatabase(StringRef Input) {
  frontEndLines(Input);
  auto Commands = readCompileCommands(Source("compile_commands.json", Input));
  if (!Commands)
    return require(!toString(Commands.takeError()).empty());
  for (const CompileCommand &Each : *Commands) {
    ArrayRef<std::string> Words = withoutLaunchers(Each.Words);
    require(!Words.empty() && llvm::is_contained(dryRunOf(Words), "-###"));
    if (std::optional<ClangJob> Job = divertedJob(Words, "scratch")) {
      require(StringRef(Job->Words.back()).starts_with("scratch/"));
      llcWordsOfClang(Job->Words);
    }
  }
}
