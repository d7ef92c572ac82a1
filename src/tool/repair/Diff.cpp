#include "source/Lines.h"
#include "source/Patch.h"
#include "support/Format.h"

namespace mirfix {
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
