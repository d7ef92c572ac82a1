#include "repair/LitTest.h"

#include "ir/IRExcerpt.h"

#include "llvm/Support/Regex.h"

#include <set>

using namespace llvm;

namespace mirfix {

bool expectsFailure(const Documents &Docs) {
  return Docs.IsExpectedToFail ||
         any_of(Docs.RunLines, [](const RunLine &Line) {
           return any_of(runsOf(Line.Command, ""),
                         std::mem_fn(&LlcRun::ExpectsFailure));
         });
}

/// Adds what only this target finds. That is not repaired, since the edit might
/// be wrong for the first target.
static void addFindingsFor(const TargetSpec &Target, const Location &Line,
                           StringRef Original, StringRef Repaired,
                           FileReport &Report, TextChecker Check) {
  std::string Named = join(Target.arguments(), " ");
  FileReport Other = Check(Original, Target);
  if (Report.Problems.empty() && !Other.Problems.empty())
    Report.Unchecked.push_back({Line,
                                formatted("not all is checked for {}: {}",
                                          Named, Other.Problems[0].Message),
                                /*IsWarning=*/true});

  auto KeyOf = [](const Diagnostic &Found) {
    return std::tuple(Found.Where.Line, Found.Where.Column, Found.Rule,
                      Found.Level);
  };
  std::map<decltype(KeyOf({})), Outcome> Known;
  for (const Diagnostic &Found : Report.Findings)
    Known.emplace(KeyOf(Found), Found.Result);
  long Left = 0;
  for (Diagnostic &Found : Other.Findings) {
    auto Same = Known.find(KeyOf(Found));
    Left += Found.Level == Severity::Error &&
            (Same == Known.end() || Same->second != Outcome::Repaired);
    if (Same != Known.end())
      continue;
    Found.Notes.push_back(
        {Line,
         formatted(
             "found for the target of this RUN line; to repair it, pass {}",
             Named)});
    Report.Findings.push_back(std::move(Found));
  }
  if (!Repaired.empty() &&
      std::ranges::count(Check(Repaired, Target).Findings, Severity::Error,
                         &Diagnostic::Level) > Left)
    Report.Problems.push_back(
        {Line, "the repair for the first target is wrong for the target of "
               "this RUN line; choose one with --mtriple"});
}

void checkOtherTargets(const InputFile &File, const TargetSpec &Flags,
                       StringRef Repaired, FileReport &Report,
                       TextChecker Check) {
  const Documents &Docs = File.Docs;
  if (Docs.RunLines.empty() || chooseTarget(Flags, {}, "").namesTarget())
    return;
  StringRef TripleOfIR = tripleOf(Docs.IR);
  std::set<std::vector<std::string>> Seen{File.Functions->target().arguments()};
  for (const RunLine &Line : Docs.RunLines)
    for (const LlcRun &Run : runsOf(Line.Command, TripleOfIR)) {
      TargetSpec Target =
          chooseTarget(overridden(Run.Target, Flags), {}, TripleOfIR);
      if (!Run.ExpectsFailure && Target.namesTarget() &&
          Seen.insert(Target.arguments()).second)
        addFindingsFor(Target, File.Text.locate(Line.Where), File.Text.text(),
                       Repaired, Report, Check);
    }
}

/// The first line that FileCheck reads, under any prefix of the RUN lines.
static StringRef firstCheckLine(const Documents &Docs, StringRef Text) {
  StringSet<> Prefixes{"CHECK"};
  Regex Option("-check-prefix(es)?[= ]+['\"]?([-A-Za-z0-9_,]+)");
  for (const RunLine &Line : Docs.RunLines) {
    SmallVector<StringRef> Groups;
    for (StringRef Rest = Line.Command; Option.match(Rest, &Groups);
         Rest = between(Groups[0].end(), Rest.end()))
      for (StringRef Prefix : split(Groups[2], ','))
        Prefixes.insert(Prefix);
  }
  for (StringRef Rest = withoutBOM(Text); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    StringRef Comment = Line.substr(Line.find_first_of("#;")).ltrim("#; \t");
    size_t End = Comment.find_first_of(":{ ");
    if (End == StringRef::npos || Comment[End] == ' ')
      continue;
    // The prefix may have dashes of its own, before a suffix such as -NEXT.
    for (StringRef Word = Comment.take_front(End); !Word.empty();
         Word = Word.contains('-') ? Word.rsplit('-').first : "")
      if (Prefixes.contains(Word))
        return Comment.take_front(End);
  }
  return {};
}

void warnAboutTest(const InputFile &File, FileReport &Report) {
  if (expectsFailure(File.Docs))
    Report.Notes.push_back(
        {File.Text.locate(StringRef()),
         "this test is meant to fail, and the repair may remove its reason",
         /*IsWarning=*/true});
  if (StringRef Line = firstCheckLine(File.Docs, File.Text.text());
      !Line.empty())
    Report.Notes.push_back(
        {File.Text.locate(Line),
         "the repair may outdate the CHECK lines; run the test again",
         /*IsWarning=*/true});
}

} // namespace mirfix
