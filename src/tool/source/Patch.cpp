#include "source/Patch.h"

#include "source/Lines.h"
#include "support/Format.h"

namespace mirfix {

void PatchedText::apply(ArrayRef<Patch> Patches) {
  StringRef Old = text();
  std::string New;
  New.reserve(Old.size());
  std::vector<Shift> Shifts;
  size_t Copied = 0;
  for (const Patch &Next : Patches) {
    New += Old.slice(Copied, Next.Begin);
    Shifts.push_back(
        {New.size(), New.size() + Next.Text.size(), Next.Begin, Next.End});
    New += Next.Text;
    Copied = Next.End;
  }
  New += Old.substr(Copied);
  Current = std::move(New);
  Rounds.push_back(std::move(Shifts));
}

size_t PatchedText::originalOffset(size_t Offset) const {
  for (const std::vector<Shift> &Shifts : llvm::reverse(Rounds)) {
    auto After = llvm::partition_point(
        Shifts, [&](const Shift &Each) { return Each.NewBegin <= Offset; });
    if (After == Shifts.begin())
      continue;
    const Shift &Last = After[-1];
    Offset = Offset < Last.NewEnd ? Last.OldBegin
                                  : Last.OldEnd + (Offset - Last.NewEnd);
  }
  return Offset;
}

std::vector<Patch> changedLines(const PatchedText &Text) {
  StringRef Old = Text.original(), New = Text.text();
  std::vector<Patch> Result;
  size_t OldDone = 0, NewDone = 0;
  auto ChangeUpTo = [&](size_t OldAt, size_t NewAt) {
    if (OldAt != OldDone || NewAt != NewDone)
      Result.push_back({OldDone, OldAt, New.slice(NewDone, NewAt).str()});
  };
  for (size_t At = 0; At < New.size();) {
    StringRef Line = lineAround(New, New.begin() + At);
    size_t Was = Text.originalOffset(At);
    StringRef OldLine = lineAround(Old, Old.begin() + Was);
    if (Was >= OldDone && OldLine.begin() == Old.begin() + Was &&
        OldLine == Line) {
      ChangeUpTo(Was, At);
      OldDone = Was + Line.size();
      NewDone = At + Line.size();
    }
    At += Line.size();
  }
  ChangeUpTo(Old.size(), New.size());
  return Result;
}

namespace {

constexpr unsigned ContextLines = 3;

size_t linesBack(StringRef Text, size_t At, unsigned Count) {
  for (; Count && At; --Count)
    At = Text.rfind('\n', At - 1) + 1;
  return At;
}

size_t linesForward(StringRef Text, size_t At, unsigned Count) {
  for (; Count && At < Text.size(); --Count)
    At += lineAround(Text, Text.begin() + At).size();
  return At;
}

/// Git's form of a file name: in C quotes if it has awkward bytes.
std::string headerName(StringRef Prefix, StringRef Path) {
  std::string Plain = (Prefix + Path).str(), Quoted;
  for (unsigned char C : Plain)
    Quoted += C < ' ' || C == '"' || C == '\\' ? formatted("\\{:03o}", C)
                                               : std::string(1, C);
  if (Quoted != Plain)
    return '"' + Quoted + '"';
  return Path.contains(' ') ? Plain + '\t' : Plain;
}

struct Hunk {
  std::string Body;
  size_t OldLines = 0;
  size_t NewLines = 0;

  void add(char Mark, StringRef Lines) {
    while (!Lines.empty()) {
      StringRef Line = lineAround(Lines, Lines.begin());
      Lines = Lines.drop_front(Line.size());
      Body += Mark;
      Body += Line;
      if (!Line.ends_with("\n"))
        Body += "\n\\ No newline at end of file\n";
      OldLines += Mark != '+';
      NewLines += Mark != '-';
    }
  }
};

} // namespace

std::string unifiedDiff(StringRef Path, StringRef Original,
                        ArrayRef<Patch> Lines) {
  if (Lines.empty())
    return {};
  std::string Diff = formatted("--- {}\n+++ {}\n", headerName("a/", Path),
                               headerName("b/", Path));
  size_t Done = 0, OldLine = 1, NewLine = 1;
  while (!Lines.empty()) {
    size_t Begin = linesBack(Original, Lines[0].Begin, ContextLines);
    size_t Skipped = Original.slice(Done, Begin).count('\n');
    Hunk Next;
    Done = Begin;
    do {
      Next.add(' ', Original.slice(Done, Lines[0].Begin));
      Next.add('-', Original.slice(Lines[0].Begin, Lines[0].End));
      Next.add('+', Lines[0].Text);
      Done = Lines[0].End;
      Lines = Lines.drop_front();
    } while (!Lines.empty() &&
             Lines[0].Begin <= linesForward(Original, Done, 2 * ContextLines));
    size_t End = linesForward(Original, Done, ContextLines);
    Next.add(' ', Original.slice(Done, End));
    Done = End;

    Diff +=
        formatted("@@ -{},{} +{},{} @@\n{}", OldLine + Skipped, Next.OldLines,
                  NewLine + Skipped, Next.NewLines, Next.Body);
    OldLine += Skipped + Next.OldLines;
    NewLine += Skipped + Next.NewLines;
  }
  return Diff;
}

} // namespace mirfix
