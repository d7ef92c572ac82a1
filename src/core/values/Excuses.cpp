#include "values/Excuses.h"

#include "values/Slices.h"

using namespace llvm;

namespace mirfix::values {

bool mayReadUnsetSlot(const Machine &Old, const Trail &Steps) {
  for (auto [Reload, Spill] :
       zip(Steps.OldChain, drop_begin(Steps.OldChain, !Steps.OldChain.empty())))
    if (Old.instrAt(Spill) && Old.instrAt(Spill)->Touches == Instruction::Spill)
      for (StepIndex Step = Spill; Step != Reload; ++Step)
        if (Old.instrAt(Step) && Old.instrAt(Step)->IsLeftOutSpill)
          return true;
  return false;
}

bool expandsMacro(const Machine &Old, size_t Observation,
                  const Changes &Changed) {
  return any_of(seq(Old.Run.stepOf(Observation)), [&](StepIndex Step) {
    const Instruction *Instr = Old.instrAt(Step);
    return Instr && Instr->IsMacro && Changed.hasChanged(Instr->Kind);
  });
}

bool isForcedOnOneSide(const Machine &Old, const Machine &New,
                       const Trail &Steps) {
  auto ForcedKeys = [](const Machine &Side, ArrayRef<StepIndex> Chain) {
    uint64_t Sum = 0;
    for (const Lever &Each :
         Chain.empty() ? ArrayRef<Lever>() : Side.Run.leversOf(Chain.back()))
      Sum += Each.IsForced ? Each.Key : 0;
    return Sum;
  };
  return ForcedKeys(Old, Steps.OldChain) != ForcedKeys(New, Steps.NewChain);
}

/// Whether the reader gets the same two values, in each other's places.
static bool isExchange(const Machine &Old, const Machine &New,
                       const Trail &Steps) {
  auto Reads = [](const Machine &Side, StepIndex Reader, Bits Value) {
    return any_of(Side.Run.sourcesOf(Reader),
                  [&](const Source &Each) { return Each.Value == Value; });
  };
  return Steps.Why.Is == Cause::OtherInput &&
         Reads(Old, Steps.OldReader, Steps.Why.NewValue) &&
         Reads(New, Steps.NewReader, Steps.Why.OldValue);
}

namespace {

/// One of the two values that the reader gets.
struct Origin {
  Origin(const Machine &Side, StepIndex Producer, Bits Value)
      : Side(Side), Producer(Producer), Value(Value) {
    for (StepIndex Step : closureOf(Side.Run, {Producer}))
      IsConstant &= Side.Run.leversOf(Step).empty() && Step;
    // What goes into a load is not what comes out.
    auto IsUnknown = [&](StepIndex Step) {
      return Side.instrAt(Step) &&
             (Side.instrAt(Step)->OnlyMoves ||
              (Side.Run.Steps[Step].IsOpaque && !Side.instrAt(Step)->Touches));
    };
    IsOpaque = Side.Run.Steps[Producer].IsOpaque;
    if (IsUnknown(Producer))
      for (StepIndex Step :
           closureOf(Side.Run, {Producer}, [&](const Source &Each) {
             return IsUnknown(Each.Writer);
           }))
        for (const Source &Each : Side.Run.sourcesOf(Step))
          Inputs.insert(uint8_t(Each.Value.Undefined) ? 0
                                                      : lowWord(Each.Value));
  }

  /// A pass may use a register of another width.
  static uint64_t lowWord(Bits Of) { return uint32_t(Of.Value); }

  /// An unknown function may return its input, as `x + 0` does.
  bool mayPassOn(const Origin &Other) const {
    return Inputs.contains(lowWord(Other.Value));
  }

  /// An unknown branch may have shown this to be a constant, or the other
  /// value.
  bool mayBeTestedAgainst(const Origin &Other, StepIndex Reader) const {
    const Trace &Run = Side.Run;
    std::vector<StepIndex> Decisions;
    copy_if(seq(Reader), std::back_inserter(Decisions),
            [&](StepIndex Step) { return Run.Steps[Step].Decides; });
    return any_of(closureOf(Run, Decisions), [&](StepIndex Step) {
      auto Reads = [&](Bits Wanted) {
        return any_of(Run.sourcesOf(Step), [&](const Source &Each) {
          return lowWord(Each.Value) == lowWord(Wanted);
        });
      };
      return Run.Steps[Step].IsOpaque && (Step == Producer || Reads(Value)) &&
             (Other.IsConstant || Reads(Other.Value));
    });
  }

  const Machine &Side;
  StepIndex Producer;
  Bits Value;
  bool IsConstant = true, IsOpaque;
  DenseSet<uint64_t> Inputs; ///< Of the unknown functions that lead to it.
};

} // namespace

bool mayBeExplainedByOpcodes(const Machine &Old, const Machine &New,
                             const Trail &Steps) {
  const Cause &Why = Steps.Why;
  bool IsOpaque = Old.Run.Steps[Steps.OldReader].IsOpaque ||
                  New.Run.Steps[Steps.NewReader].IsOpaque;
  // Two unknown branches may be each other's opposite.
  auto BranchesBlindly = [](const Machine &Side) {
    return any_of(Side.Run.Steps, [](const Executed &Step) {
      return Step.IsOpaque && Step.Decides && !Step.IsGuard;
    });
  };
  if ((Why.Is != Cause::OtherInput ||
       (!Steps.Paths.IsSame && !Steps.Paths.Fork.first)) &&
      (BranchesBlindly(Old) || BranchesBlindly(New)))
    return true;
  // It may ignore an operand, or take two in either order.
  if (Why.Is != Cause::OtherInput)
    return IsOpaque || Why.Shows == Symptom::OpaqueEffect ||
           (Why.Is != Cause::OtherWay && !Steps.Paths.IsSame);
  Origin From(Old, Steps.OldChain.back(), Why.OldValue),
      To(New, Steps.NewChain.back(), Why.NewValue);
  if (IsOpaque && (isExchange(Old, New, Steps) ||
                   (Why.OldValue & 0xFF) == (Why.NewValue & 0xFF)))
    return true;
  // Such as the reload of a scalable vector.
  if (To.IsOpaque && New.instrAt(To.Producer)->IsPliable)
    return true;
  // It may set flags as a test of its result would.
  if (To.IsOpaque && Old.instrAt(From.Producer) &&
      !Old.Code.numDefs(*Old.instrAt(From.Producer)) &&
      any_of(Old.Run.sourcesOf(From.Producer), [&](const Source &Each) {
        return Old.Run.Steps[Each.Writer].IsOpaque &&
               Old.instrAt(Each.Writer)->Kind == New.instrAt(To.Producer)->Kind;
      }))
    return true;
  // Two opcodes may compute the same.
  if ((From.IsOpaque || To.IsOpaque) && From.IsConstant && To.IsConstant)
    return true;
  if (From.IsOpaque && To.IsOpaque && any_of(From.Inputs, [&](uint64_t Each) {
        return To.Inputs.contains(Each);
      }))
    return true;
  return From.mayPassOn(To) || To.mayPassOn(From) ||
         From.mayBeTestedAgainst(To, Steps.OldReader) ||
         To.mayBeTestedAgainst(From, Steps.NewReader);
}

} // namespace mirfix::values
