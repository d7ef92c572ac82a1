#include "blame/Explain.h"

#include "support/Format.h"
#include "system/Output.h"

#include "llvm/Support/Path.h"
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
                 Cause.Range};
    if (!Cause.Doubt.empty())
      New.Notes.push_back({After.locate(Site()), Cause.Doubt});
  }
  return Explained;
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
  if (!Folder.empty())
    if (Error Failure = writeOutput(Path, Text))
      Report.addProblem(toString(std::move(Failure)));
  return Path.str().str();
}

} // namespace mirfix
