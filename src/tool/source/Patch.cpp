#include "source/Patch.h"

#include "source/Lines.h"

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

} // namespace mirfix
