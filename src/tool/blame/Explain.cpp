#include "blame/Explain.h"

#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mirfix {

static std::vector<std::string> linesAt(const Describer &Places,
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

std::vector<Diagnostic> explain(const Attribution &Cause,
                                ArrayRef<Finding> Findings,
                                const Describer &After,
                                const Describer *Before) {
  std::vector<Diagnostic> Explained;
  for (Finding Found : Findings) {
    if (!Before)
      erase_if(Found.Notes, std::mem_fn(&Note::InEarlierDump));
    SmallVector<Site> Now{Found.Where};
    for (const Note &Each : Found.Notes)
      if (!Each.InEarlierDump)
        Now.push_back(Each.Where);
    Diagnostic &New = Explained.emplace_back(After.describe(Found, Before));
    New.Fix.clear();
    New.Blame = {Cause.Pass.Name,
                 Before ? linesAt(*Before, Found.Counterparts)
                        : std::vector<std::string>(),
                 linesAt(After, Now),
                 Cause.Commands,
                 {},
                 Cause.Pass.StopBefore,
                 Cause.Pass.StopAfter,
                 Cause.Range,
                 Cause.DumpBefore};
    if (!Cause.Doubt.empty())
      New.Notes.push_back({After.locate(Site()), Cause.Doubt});
  }
  return Explained;
}

Diagnostic crashFinding(Location Where, StringRef Function,
                        const PassBounds &Pass, StringRef Reason) {
  Diagnostic Found;
  Found.Rule = Found.Key.Rule = FatalErrorRule;
  Found.Function = Function;
  Found.Where = std::move(Where);
  Found.RepairSummary = "the fault is in the pass, or in what it was given";
  Found.Blame.Pass = Pass.Name;
  Found.Blame.StopBefore = Pass.StopBefore;
  Found.Blame.StopAfter = Pass.StopAfter;
  Found.Blame.HasDied = true;
  Found.Blame.FatalError = Reason;
  return Found;
}

void addExplanation(Diagnostic &Crash, const Finding &Why,
                    function_ref<Location(Site)> Locate) {
  Crash.Where = Locate(Why.Where);
  Crash.Message = Why.Message;
  Crash.RepairSummary = Why.Fix.Summary;
  for (const Note &Each : Why.Notes)
    Crash.Notes.push_back({Locate(Each.Where), Each.Message});
}

std::string describeCrash(StringRef Reason) {
  return Reason.empty()
             ? "the compile crashed"
             : formatted("the compile stopped with LLVM's error '{}'", Reason);
}

std::string whileRunning(const Diagnostic &Crash) {
  return formatted(" while running the pass '{}'{}", Crash.Blame.Pass,
                   Crash.Function.empty() ? ""
                                          : " on '" + Crash.Function + "'");
}

bool isNameOfDump(StringRef Path) {
  return Regex(
             R"(^[-_[:alnum:]]*\.[-_[:alnum:]]+\.(before|during|after)\.[a-z]+$)")
      .match(sys::path::filename(Path));
}

void renameFile(FileReport &Report, StringRef Old, StringRef New) {
  auto Rename = [&](Location &Where) {
    if (Where.Path == Old)
      Where.Path = New;
  };
  for (auto *Remarks : {&Report.Problems, &Report.Notes, &Report.Unchecked})
    for (Remark &Each : *Remarks)
      Rename(Each.Where);
  for (Skip &Each : Report.Skipped)
    Rename(Each.Where);
  for (Diagnostic &Found : Report.Findings) {
    Rename(Found.Where);
    for (Remark &Note : Found.Notes)
      Rename(Note.Where);
  }
  Report.Path = New;
}

std::string saveDump(StringRef Function, StringRef Pass, StringRef Suffix,
                     StringRef Text, StringRef Folder, FileReport &Report) {
  auto Harmless = [](StringRef Name) {
    std::string Result = Name.take_front(80).str();
    for (char &C : Result)
      C = isAlnum(C) || C == '-' ? C : '_';
    return Result;
  };
  std::string Stem = Harmless(Function);
  if (Stem != Function)
    Stem += formatted("-{:08x}", uint32_t(xxh3_64bits(Function)));
  SmallString<128> Path(Folder);
  sys::path::append(Path, formatted("{}.{}.{}", Stem, Harmless(Pass), Suffix));
  if (!Folder.empty()) {
    std::ignore = sys::fs::create_directories(Folder);
    if (Error Failure = writeOutput(Path, Text))
      Report.addProblem(toString(std::move(Failure)));
  }
  return Path.str().str();
}

} // namespace mirfix
