#include "blame/Accusation.h"
#include "blame/Reproduce.h"
#include "source/InputKind.h"
#include "support/Format.h"
#include "system/Output.h"
#include "system/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace mirfix {
namespace {

std::vector<std::string> linesAt(const Describer &Places,
                                 ArrayRef<Site> Sites) {
  std::map<unsigned, std::string> Lines;
  for (Site Where : Sites) {
    Location Place = Places.locate(Where);
    Lines[Place.Line] = formatted(
        "bb.{}: {}{}{}", Places.map().block(Where.Block).Id,
        Place.CutBefore ? "..." : "", StringRef(Place.SourceLine).trim(),
        Place.CutAfter ? "..." : "");
  }
  auto Texts = make_second_range(Lines);
  return {Texts.begin(), Texts.end()};
}

} // namespace

void accuse(const Accusation &Charge, ArrayRef<Finding> Findings,
            const Describer &Places, const Describer *Before,
            const BlameOptions &Options, FileReport &Report) {
  for (const Finding &Found : Findings) {
    SmallVector<Site> Now{Found.Where};
    for (const Note &Each : Found.Notes)
      if (!Each.InEarlierDump)
        Now.push_back(Each.Where);
    Diagnostic &New =
        Report.Findings.emplace_back(Places.describe(Found, Before));
    New.Fix.clear();
    New.Blame = {Charge.Pass.Name,
                 Before ? linesAt(*Before, Found.Counterparts)
                        : std::vector<std::string>(),
                 linesAt(Places, Now),
                 commandsFor(Charge, Options),
                 {},
                 Charge.Pass.StopBefore,
                 Charge.Pass.StopAfter,
                 Charge.Range};
    if (!Charge.Input.empty())
      New.Blame.Reduce = reduceCommand(
          New, formatted(" -O{}{} {}", Options.OptLevel,
                         mirfixArguments(Options.Target, Options.LLVMOptions,
                                         Options.Rules),
                         shellPath(Charge.Input)));
    if (!Charge.Doubt.empty())
      New.Notes.push_back({Places.locate(Site()), Charge.Doubt});
  }
}

std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, const BlameOptions &Options,
                     FileReport &Report) {
  auto Harmless = [](StringRef Name) {
    std::string Result = Name.take_front(80).str();
    for (char &C : Result)
      C = isAlnum(C) || C == '-' ? C : '_';
    return Result;
  };
  std::string Stem = Harmless(Function);
  if (Stem != Function)
    Stem += formatted("-{:08x}", uint32_t(xxh3_64bits(Function)));
  SmallString<128> Path(Options.DumpFolder);
  sys::path::append(Path, formatted("{}.{}.{}", Stem, Harmless(Pass), Suffix));
  if (!Options.DumpFolder.empty())
    if (Error Failure = writeOutput(Path, Text))
      Report.Problems.push_back(
          {{Report.Path, 0, 0, 0, {}}, toString(std::move(Failure))});
  return Path.str().str();
}

FileReport blame(StringRef Path, const BlameOptions &Options) {
  FileReport Report;
  Report.Path = Path;
  auto Fail = [&](std::string Message) {
    Report.Problems.push_back({{Path.str(), 0, 0, 0, {}}, std::move(Message)});
    return Report;
  };
  Expected<Source> Input = Source::read(Path);
  if (!Input)
    return Fail(toString(Input.takeError()));
  if (!Options.DumpFolder.empty())
    if (std::error_code Code = sys::fs::create_directories(Options.DumpFolder))
      return Fail(formatted("cannot make the folder {}: {}", Options.DumpFolder,
                            Code.message()));
  auto [Kind, Problem] = classifyInput(Input->text());
  if (Kind == InputKind::Empty)
    return Fail(Problem->Message);
  if (Problem) {
    Report.Problems.push_back(Input->locate(*Problem));
    return Report;
  }
  if (Kind == InputKind::MIR)
    return Fail("this is MIR, the state after one pass; run 'mirfix check' on "
                "it, or give 'blame' the IR");
  if (Kind != InputKind::Log)
    return blameCompile(*Input, Options);

  auto Result = runWorker([&] { return blameLog(std::move(*Input), Options); },
                          Options.Seconds);
  return Result.Failure.empty() ? Result.Value
                                : Fail("mirfix " + Result.Failure);
}

} // namespace mirfix
