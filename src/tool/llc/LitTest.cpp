#include "llc/LitTest.h"

#include "ir/IRProjection.h"
#include "llc/LlcOptions.h"
#include "source/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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

std::vector<RunTarget> otherTargets(const Documents &Docs,
                                    const TargetSpec &Flags,
                                    const TargetSpec &First) {
  if (Docs.RunLines.empty() || chooseTarget(Flags, {}, "").namesTarget())
    return {};
  StringRef TripleOfIR = tripleOf(Docs.IR);
  std::set<std::vector<std::string>> Seen{First.arguments()};
  std::vector<RunTarget> Result;
  for (const RunLine &Line : Docs.RunLines)
    for (const LlcRun &Run : runsOf(Line.Command, TripleOfIR)) {
      TargetSpec Own =
          chooseTarget(overridden(Run.Target, Flags), {}, TripleOfIR);
      if (!Run.ExpectsFailure && Own.namesTarget() &&
          Seen.insert(Own.arguments()).second)
        Result.push_back({Line.Where, std::move(Own)});
    }
  return Result;
}

StringRef firstCheckLine(const Documents &Docs, StringRef Text) {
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

} // namespace mirfix
