#include "llc/TestRuns.h"

#include "llc/Shell.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace mirfix {
namespace {

/// How the contents of a file or a pipe come from the test.
struct Derivation {
  std::vector<Filter> Filters = {};
  bool IsMIR = false;
  std::string Obstacle = {};

  Derivation through(Filter Next) const {
    Derivation Result = *this;
    Result.IsMIR = Next.MakesMIR;
    Result.Filters.push_back(std::move(Next));
    return Result;
  }
};

Derivation madeBy(StringRef What) {
  return {.Obstacle =
              formatted("with another input: its input comes from {}", What)};
}

bool namesCode(StringRef Word) {
  return Word.starts_with("%") ||
         (!Word.starts_with("-") &&
          is_contained({".ll", ".bc", ".mir"}, sys::path::extension(Word)));
}

/// Removes `-o FILE`, and returns the file.
std::string takeOutput(std::vector<std::string> &Words) {
  auto Option = find_if(
      Words, [](const std::string &Word) { return hasOption(Word, {"o"}); });
  if (Option == Words.end())
    return "";
  bool IsApart = !StringRef(*Option).contains('=') && Option + 1 != Words.end();
  std::string File =
      IsApart ? Option[1] : StringRef(*Option).split('=').second.str();
  Words.erase(Option, Option + 1 + IsApart);
  return File;
}

/// Each word that is no option is made a script, so that none can name a file.
Derivation throughSed(const Derivation &From, ArrayRef<std::string> Words) {
  Filter Sed{{"sed", "--sandbox"}, From.IsMIR};
  for (StringRef Word : Words.drop_front()) {
    if (!Word.starts_with("-"))
      Sed.Words.push_back("--expression=" + join(split(Word, "%%"), "%"));
    else if (Word == "-E" || Word == "-r" || Word == "-n")
      Sed.Words.push_back(Word.str());
    else if (Word != "-e")
      return madeBy("sed " + Word.str());
  }
  return From.through(Sed);
}

/// It will run in a temporary folder, and no option may lead out of that.
Derivation throughOpt(const Derivation &From, std::vector<std::string> Words) {
  Words[0] = "opt";
  for (StringRef Word : Words)
    if (loadsCode(Word) || Word.contains("..") ||
        Word.find_first_of("/%") != StringRef::npos)
      return madeBy("opt " + Word.str());
  return From.through({Words});
}

Derivation throughLlc(const Derivation &From, LlcOptions Llc) {
  if (Llc.lastPasses().empty() || any_of(Llc.LeftOut, loadsCode))
    return madeBy("another llc");
  Llc.LeftOut.clear();
  Filter Earlier{{"llc", Llc.lastPasses(), From.IsMIR ? "-x=mir" : "-x=ir"},
                 /*MakesMIR=*/true};
  append_range(Earlier.Words, Llc.arguments());
  return From.through(Earlier);
}

class ScriptReader {
public:
  explicit ScriptReader(bool IsMIR) { Files["%s"].IsMIR = IsMIR; }

  void read(const RunLine &Line, ShellCommand Command) {
    std::vector<std::string> &Words = Command.Words;
    if (StringRef(Line.Command).contains("%if ")) {
      if (any_of(Words, [](StringRef Word) { return isTool("llc", Word); }))
        Runs.push_back({Line.Where,
                        {},
                        {},
                        false,
                        "for lit alone: only lit knows the outcome of a %if"});
      return;
    }
    std::string Output = takeOutput(Words);
    Derivation From = takeInput(Command);
    if (isTool("llc", Words[0])) {
      LlcOptions Llc = readLlcOptions(Words);
      Runs.push_back(
          {Line.Where, Llc, From.Filters, Command.IsNegated, From.Obstacle});
      Pipe = throughLlc(From, Llc);
    } else if (isTool("opt", Words[0])) {
      Pipe = throughOpt(From, Words);
    } else if (Words[0] == "sed") {
      Pipe = throughSed(From, Words);
    } else if (Words.size() == 1 &&
               is_contained({"cat", "llvm-as", "llvm-dis"}, Words[0])) {
      Pipe = From;
    } else {
      Pipe = madeBy(Words[0]);
    }
    if (Output.empty() || Output == "-")
      Output = Command.Output;
    if (!Output.empty() && Output != "%s")
      Files[Output] = Command.Appends ? madeBy("several commands") : Pipe;
  }

  std::vector<TestRun> Runs;

private:
  Derivation takeInput(ShellCommand &Command) {
    std::vector<std::string> &Words = Command.Words;
    std::erase(Words, "-");
    auto Named = std::find_if(
        Words.begin() + 1, Words.end(),
        [&](const std::string &Word) { return Files.contains(Word); });
    if (Named != Words.end()) {
      Command.Input = *Named;
      Words.erase(Named);
    }
    if (Files.contains(Command.Input))
      return Files[Command.Input];
    if (!Command.Input.empty() || any_of(drop_begin(Words), namesCode))
      return madeBy("a file that is not the test");
    return Command.IsPiped ? Pipe : Files["%s"];
  }

  std::map<std::string, Derivation> Files;
  Derivation Pipe; ///< What the last command gives.
};

} // namespace

std::vector<TestRun> llcRunsOf(const TestScript &Script, bool IsMIR) {
  ScriptReader Reader(IsMIR);
  for (const RunLine &Line : Script.RunLines)
    for (ShellCommand &Command : splitCommands(Line.Command))
      Reader.read(Line, std::move(Command));
  for (TestRun &Run : Reader.Runs)
    Run.IsMeantToFail |= Script.IsExpectedToFail;
  return std::move(Reader.Runs);
}

} // namespace mirfix
