// The explorer's run, and the inputs that it makes up.

#include "values/Explorer.h"

#include "values/Addresses.h"

using namespace llvm;

namespace mirfix::values {

Explorer::Explorer(Machine &Runner, const IndexSet<BlockIndex> &Changed,
                   Navigator::EdgeFilter IsGoal)
    : Runner(Runner), Goals(Runner.Code, Changed, IsGoal), Run(Runner.Run),
      Outcomes(Runner.Code.Instrs.size()) {
  for (BlockIndex Block : Changed)
    for (InstrIndex Each : Runner.Code.Blocks[Block].Instrs)
      Outcomes[Each] = Runner.Code.Instrs[Each].isGuarded() ? 3 : 0;
}

uint64_t Explorer::makeInput(uint64_t Asker, unsigned Size, Extension Promise) {
  auto Use = Uses.find(Asker >> 1);
  Inputs Like = Use == Uses.end() ? Way.Numbers : Use->second;
  if (Like == Inputs::Pointers)
    return PointerZone + 16 * Chance.below(PointerSpan / 16);
  if (Like == Inputs::Floats) {
    // A word of a double is a fair float as well.
    double Float = (1 + double(Chance.below(1 << 20)) / 0x40000) *
                   (Chance.below(4) ? 1 : -1);
    return Size == 8 ? bit_cast<uint64_t>(Float)
                     : bit_cast<uint32_t>(float(Float / 2));
  }
  if (Promise.Bits == 1)
    return Chance.below(2);
  if (Like == Inputs::Mixed && Promise.Bits >= 8 * Size && Chance.below(2)) {
    uint64_t Edge = Chance.below(3) ? Chance.below(2) << (8 * Size - 1)
                                    : 1ULL << Chance.below(8ULL * Size);
    return Edge + Chance.below(16) - 8;
  }
  if (Like == Inputs::Mixed)
    Like = Inputs(Chance.below(3));
  if (Like == Inputs::Tiny)
    return Chance.below(6);
  if (Like == Inputs::Small || Promise.Bits < 8 * Size)
    return 2 + Chance.below(120);
  // As an address it is clear of all that has a place.
  uint64_t Value = Chance.next();
  return Value & 1U << 31 ? Value : Value & ~0x60000000ULL;
}

/// Gives an input a value that suits the use that the last step made of it.
bool Explorer::refit() {
  Misfit Sign = Runner.Unfit;
  if (Sign.Is == Misfit::OddFloat && Way.Numbers == Inputs::Wide)
    return false;
  Inputs Wanted = Sign.Is == Misfit::NullPointer ? Inputs::Pointers
                  : Sign.Is == Misfit::OddFloat  ? Inputs::Floats
                                                 : Inputs::Tiny;
  SmallVector<StepIndex> Writers;
  for (const Source &Each :
       Run.sourcesOf(Sign.Step).take_front(Sign.NumSources))
    if (Each.Operand != Runner.Code.Instrs[Run.Steps[Sign.Step].Instr].Tested &&
        (Sign.Is != Misfit::OddFloat || Each.Value.Value == Sign.Value))
      Writers.push_back(Each.Writer);
  for (const Lever &Each : leversBehind(Writers))
    if (Each.Is == Lever::FromOutside &&
        (Wanted != Inputs::Pointers ||
         Each.Asked.Bytes.Size == Runner.Code.PointerBytes) &&
        (Wanted != Inputs::Floats || Each.Asked.Bytes.Size >= 4) &&
        Uses.try_emplace(Each.Key >> 1, Wanted).second) {
      Outside->write(Each.Asked, makeInput(Each.Key, Each.Asked.Bytes.Size, {}),
                     Each.FirstStep);
      Runner.rewind(Each.FirstStep);
      return true;
    }
  return false;
}

void Explorer::exerciseGuard(StepIndex Step) {
  InstrIndex Guarded = Run.Steps[Step].Instr;
  bool WasSkipped = Run.Steps[Step].IsSkipped;
  uint8_t &Open = Outcomes[Guarded];
  if (Open == 2 >> WasSkipped &&
      none_of(leversBehind(Step), [&](const Lever &Each) {
        return Each.Is != Lever::FromOutside && Each.Step < Settled;
      })) {
    Open = 0;
    Settled = Step;
    flip(Step, [&] {
      while (Run.Steps.size() <= Step && Run.End == Stop::Running)
        Runner.step();
      return Run.Steps.size() > Step && Run.Steps[Step].Instr == Guarded &&
             Run.Steps[Step].IsSkipped != WasSkipped;
    });
  } else if (Open & 1 << WasSkipped) {
    Open &= ~(1 << WasSkipped);
    Settled = Step;
  }
}

/// A wrong condition shows only where the two sides are equal or close.
void Explorer::tryBoundary(StepIndex Step) {
  InstrIndex Asker = Run.Steps[Step].Instr;
  ArrayRef<Lever> Own = Run.leversOf(Step);
  if (Own.empty() ||
      (Own.back().Is != Lever::Comparison &&
       Own.back().Is != Lever::FloatComparison) ||
      Chance.below(2))
    return;
  Lever Test = Own.back();
  uint64_t Gap = Test.A - Test.B,
           Wanted = Test.B + (Chance.below(2) ? 0 : Chance.below(3) - 1);
  size_t End = Run.Steps.size();
  auto Works = [&] {
    while (Run.Steps.size() < End && Run.End == Stop::Running)
      Runner.step();
    return Run.Steps.size() == End && Run.Steps[Step].Instr == Asker &&
           !Run.leversOf(Step).empty() &&
           Run.leversOf(Step).back().A - Run.leversOf(Step).back().B != Gap;
  };
  Stale = ~0U;
  if (!adjustInputs(Test, inputsOf(Test), Wanted, Works) && Stale != ~0U) {
    Runner.rewind(Stale);
    Works();
  }
}

/// Returns false if it had to rewind past the block.
bool Explorer::finishBlock(size_t Depth) {
  bool IsWaypoint = Run.Path[Depth].second == Goals.waypoint();
  while (Run.End == Stop::Running && Run.Path.size() == Depth + 1) {
    StepIndex Step = Run.Steps.size();
    Runner.step();
    if (Way.KeepsInputs)
      continue;
    if (Runner.Unfit.Is && refit()) {
      Goals.follow(Run, std::min(Depth, Run.Path.size() - 1));
      return false;
    }
    for (; Step < Run.Steps.size(); ++Step) {
      InstrIndex Instr = Run.Steps[Step].Instr;
      if (Run.Steps[Step].Decides && Outcomes[Instr])
        exerciseGuard(Step);
      else if (IsWaypoint && Instr.isValid())
        tryBoundary(Step);
    }
  }
  return Run.Path.size() > Depth;
}

/// If \p Wanted names no block, the run is to return.
bool Explorer::steer(size_t Depth, BlockIndex Wanted) {
  auto Entered = Run.Path[Depth];
  SmallVector<StepIndex> Decisions;
  for (StepIndex Step = Run.Steps.size(); Step-- > Entered.first;)
    if (InstrIndex Each = Run.Steps[Step].Instr; Each.isValid()) {
      const Instruction &Instr = Runner.Code.Instrs[Each];
      if (Instr.Throws ||
          (Run.Steps[Step].Decides && (Instr.Branches || Instr.Leaves)))
        Decisions.push_back(Step);
    }
  return flip(
      Decisions,
      [&] {
        while (Run.Path.size() <= Depth + 1 && Run.End == Stop::Running)
          Runner.step();
        if (Run.Path.size() <= Depth || Run.Path[Depth] != Entered)
          return false;
        return Run.Path.size() > Depth + 1
                   ? Run.Path.back().second == Wanted
                   : !Wanted.isValid() && Run.End == Stop::Returned;
      },
      Wanted);
}

void Explorer::begin(World &In, const Strategy &NewWay) {
  Outside = &In;
  Way = NewWay;
  Chance = Dice(Way.Seed);
  Settled = 0;
  NumAsked = 0;
  FirstAsked.clear();
  Goals.begin(Chance.next(), /*IsHomeward=*/Way.KeepsInputs);
}

void Explorer::bringHome(World &In, size_t MaxSteps) {
  begin(In,
        {0, Inputs::Wide, /*MayForce=*/true, MaxSteps, /*KeepsInputs=*/true});
  Runner.resume(MaxSteps);
  drive();
}

void Explorer::explore(World &Into, const Strategy &NewWay) {
  begin(Into, NewWay);
  Runner.start(Into, Way.MaxSteps,
               [this](uint64_t Asker, unsigned Size, Extension Promise) {
                 return makeInput(Asker, Size, Promise);
               });
  drive();
}

void Explorer::drive() {
  // Rewinding takes steps too.
  uint64_t Limit = Runner.Spent + 3 * Way.MaxSteps;
  while (Run.End == Stop::Running) {
    size_t Depth = Run.Path.size() - 1;
    Goals.follow(Run, Depth);
    if (Runner.Spent > Limit) {
      Runner.finish();
    } else if (finishBlock(Depth) && Run.End != Stop::OutOfSteps) {
      BlockIndex Natural =
          Run.Path.size() > Depth + 1 ? Run.Path.back().second : BlockIndex();
      BlockIndex Wanted = Goals.choose(
          Natural, Way.KeepsInputs || 2 * Run.Steps.size() > Way.MaxSteps);
      if (Wanted != Natural && !steer(Depth, Wanted))
        Goals.giveUp(Wanted);
    }
  }
  Goals.follow(Run, Run.Path.size() - 1);
}

} // namespace mirfix::values
