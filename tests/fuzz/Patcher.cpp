#include "Fuzz.h"

#include "locate/SourceMap.h"
#include "rules/Edits.h"

#include "llvm/Support/xxhash.h"

#include <random>

namespace mirfix::test {

/// Random edits at every site that the text has; none if it does not scan.
static std::vector<Edit> someEdits(const FunctionText &Function) {
  std::mt19937 Random(llvm::xxh3_64bits(Function.Body));
  std::vector<Edit> Edits{edits::setProperty(Edit::TracksRegLiveness, true)};
  auto Maybe = [&](Edit Change) {
    if (Random() % 4 == 0)
      Edits.push_back(std::move(Change));
  };
  unsigned Block = Site::None, Instr = 0, LiveIn = 0;
  StatementScanner Scanner(Function);
  for (Statement Next; Scanner.next(Next);) {
    if (Next.Kind == Statement::Label) {
      LiveIn = 0;
      Maybe({Edit::AddLiveIn, {++Block}, "$r1"});
      Maybe({Edit::InsertInstr, {Block}, "$r1 = IMPLICIT_DEF"});
    } else if (Next.Kind == Statement::Invalid || Block == Site::None) {
      return {};
    } else if (Next.Kind == Statement::LiveIns) {
      for (size_t Count = Next.Items.size(); Count; --Count)
        Maybe(Random() % 2 ? edits::removeLiveIn({Block, Site::None, LiveIn++})
                           : Edit{Edit::ReplaceLiveIn,
                                  {Block, Site::None, LiveIn++},
                                  "$d0",
                                  Edit::NoFlag,
                                  /*Reg=*/1});
    } else if (Next.Kind == Statement::Instruction) {
      Maybe({Edit::InsertInstr, {Block, Instr}, "$r2 = IMPLICIT_DEF"});
      Maybe(edits::replaceInstr({Block, Instr},
                                {"%1 = COPY %0", "%1.lo = KILL"}));
      Maybe({Edit::AddOperand, {Block, Instr}, "implicit $r3"});
      for (unsigned Operand = 0; Operand != Next.Items.size(); ++Operand) {
        Maybe(edits::addFlag({Block, Instr, Operand}, Edit::Undef));
        Maybe(edits::removeFlag({Block, Instr, Operand}, Edit::Killed));
        if (!Next.NumDefs)
          Maybe(edits::removeOperand({Block, Instr, Operand}));
      }
      ++Instr;
    }
  }
  return Edits;
}

void fuzzPatcher(StringRef Input) {
  Documents Docs = scanDocuments(Input);
  if (Docs.Problem)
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
