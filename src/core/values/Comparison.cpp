#include "values/Comparison.h"

#include "values/Omissions.h"
#include "values/Trials.h"
#include "values/Undefined.h"

using namespace llvm;

namespace mirfix::values {

const char *reasonFor(Verdict Unknown) {
  switch (Unknown) {
  case Verdict::OutOfBudget:
    return "the budget of steps ran out before a run got there";
  case Verdict::NotSelected:
    return "the function has generic instructions, funclets or calls for a "
           "runtime, or is a thunk";
  case Verdict::OnlyWhenForced:
    return "the runs differ, but only on a forced path that may be impossible";
  case Verdict::OnlyWhenInexact:
    return "the runs differ, but through an opcode without a meaning, or where "
           "the program may break a promise";
  case Verdict::OtherValue:
    return "it got another value, and no run showed that to matter";
  default:
    return "no run got there and on to a call or return";
  }
}

Comparison::Comparison(const Program &Before, const Program &After,
                       bool IsThorough)
    : Before(Before), After(After), Changed(Before, After),
      Result{IndexedVector<InstrIndex, Verdict>(After.Instrs.size(),
                                                Verdict::Same)} {
  if (Changed.isEmpty())
    return;
  bool CanRun = !Before.CannotRun && !After.CannotRun && !Before.Blocks.empty();
  for (InstrIndex Each : After.Instrs.indices())
    if (const Instruction &Instr = After.Instrs[Each];
        Changed.blocksOf(After).contains(Instr.Block) || Instr.HasBrokenRead)
      Result.Verdicts[Each] =
          CanRun ? Verdict::NotReached : Verdict::NotSelected;
  if (!CanRun)
    return;
  Result.Omissions = findOmissions(Before, After, Changed);
  runTrials(Before, After, Changed, IsThorough, Result);
  if (Result.Found)
    return;
  Result.Found = findLostValue(Before, After, Changed);
  if (Result.Found)
    Result.Verdicts[Result.Found->Reader] = Verdict::Changed;
}

ReadCounts Comparison::counts() const {
  ReadCounts Counts{0, Result.Found.has_value(), 0};
  for (auto [Instr, Own] : zip(After.Instrs, Result.Verdicts))
    if (After.Blocks[Instr.Block].IsReachable && Own != Verdict::Changed &&
        !Instr.OnlyMoves)
      (Own == Verdict::Same ? Counts.Same : Counts.Unknown) +=
          count_if(After.operandsOf(Instr), [](const Operand &Each) {
            return Each.IsRead && !Each.IsReserved;
          });
  return Counts;
}

std::optional<Site> Comparison::counterpart(Site Where) const {
  if (Where.Block == Site::None)
    return std::nullopt;
  if (Where.Instr == Site::None) {
    BlockIndex Block = Changed.counterpart(BlockIndex(Where.Block));
    return Block.isValid() ? std::optional(Site{Block.number()}) : std::nullopt;
  }
  InstrIndex Instr = Changed.counterpart(InstrIndex(Where.Instr));
  return Instr.isValid() ? std::optional(Before.siteOf(Instr)) : std::nullopt;
}

} // namespace mirfix::values
