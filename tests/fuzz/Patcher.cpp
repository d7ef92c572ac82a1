#include "Fuzz.h"

#include "repair/Patcher.h"

#include "llvm/Support/xxhash.h"

#include <random>

namespace mirfix::test {

/// Random edits at every site that the text has; none if it does not scan.
static std::vector<Edit> someEdits(const FunctionText &Function) {
  std::mt19937 Random(llvm::xxh3_64bits(Function.Body));
  std::vector<Edit> Edits{{Edit::SetProperty, {}, "tracksRegLiveness: true"}};
  auto Maybe = [&](Edit::Kind Action, Site Where, const char *Text) {
    if (Random() % 4 == 0)
      Edits.push_back({Action, Where, Text});
  };
  unsigned Block = Site::None, Instr = 0, LiveIn = 0;
  StatementScanner Scanner(Function);
  for (Statement Next; Scanner.next(Next);) {
    if (Next.Is == Statement::Label) {
      LiveIn = 0;
      Maybe(Edit::AddLiveIn, {++Block}, "$r1");
      Maybe(Edit::InsertInstr, {Block}, "$r1 = IMPLICIT_DEF");
    } else if (Next.Is == Statement::Invalid || Block == Site::None) {
      return {};
    } else if (Next.Is == Statement::LiveIns) {
      for (size_t Count = Next.Items.size(); Count; --Count)
        Maybe(Edit::ReplaceLiveIn, {Block, Site::None, LiveIn++},
              Random() % 2 ? "" : "$d0");
    } else if (Next.Is == Statement::Instruction) {
      Maybe(Edit::InsertInstr, {Block, Instr}, "$r2 = IMPLICIT_DEF");
      Maybe(Edit::ReplaceInstr, {Block, Instr}, "%1 = COPY %0\n%1.lo = KILL");
      Maybe(Edit::AddOperand, {Block, Instr}, "implicit $r3");
      for (unsigned Operand = 0; Operand != Next.Items.size(); ++Operand) {
        Maybe(Edit::AddFlag, {Block, Instr, Operand}, "undef");
        Maybe(Edit::RemoveFlag, {Block, Instr, Operand}, "killed");
        if (!Next.NumDefs)
          Maybe(Edit::RemoveOperand, {Block, Instr, Operand}, "");
      }
      ++Instr;
    }
  }
  return Edits;
}

void fuzz(StringRef Input) {
  Documents Docs = scanDocuments(Input);
  if (Docs.Problem || Docs.IsLog)
    return;
  PatchedText Text(Docs.Functions.front().Text);
  for (int Round = 0; Round != 2; ++Round) {
    SourceMap Map(Text.text(), /*IsLog=*/false);
    if (Map.function().Problem || Map.function().Name.empty())
      break;
    Text.apply(patchesFor(Map, someEdits(Map.function())));
  }

  // The changed lines are what the output and the diff are made of.
  std::vector<Patch> Lines = changedLines(Text);
  PatchedText Again(Text.original());
  Again.apply(Lines);
  require(Again.text() == Text.text());
  require(unifiedDiff("a", Text.original(), Lines).empty() == Lines.empty());
}

} // namespace mirfix::test
