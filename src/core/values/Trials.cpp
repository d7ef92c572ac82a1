#include "values/Trials.h"

#include "values/Aliasing.h"
#include "values/Explorer.h"
#include "values/Judge.h"
#include "values/Slices.h"
#include "values/Suspects.h"

using namespace llvm;

namespace mirfix::values {
namespace {

/// Steps are per instruction, so that the time is linear in the function's
/// size.
struct Budget {
  unsigned Runs, Steps;
};

struct Effort {
  unsigned CoveringSteps;
  unsigned Patience; ///< Runs in a row that meet no goal.
  /// For following changed blocks, before and after there is a sign of a fault.
  Budget Calm, Alarmed;
  unsigned UnforcedSteps; ///< Of one run, whose loops may not be cut short.
  unsigned LongRuns;      ///< Of `LongRun` steps, to do without forcing.
};

constexpr Effort Quick{30, 3, {0, 0}, {64, 80}, 3, 0};
constexpr Effort Thorough{200, 12, {96, 900}, {1200, 6000}, 12, 4};
constexpr unsigned ForcedSteps = 3;
/// More steps once runs have differed, since runs without forcing take many
/// tries.
constexpr size_t ForSettling = 12000;
constexpr size_t MostForLeads = 2500000; ///< About half a second.
constexpr size_t LongRun = 200000;
/// Small functions count as this large, which leaves room for their loops.
constexpr size_t LeastSize = 150;

class Trials {
public:
  Trials(const Program &Before, const Program &After, const Changes &Changed,
         bool IsThorough, Outcome &Into)
      : After(After), Changed(Changed), IsThorough(IsThorough),
        Limits(IsThorough ? Thorough : Quick), Into(Into),
        Old(Before, Before, After), New(After, Before, After),
        OfOld(explorerOf(Old)), OfNew(explorerOf(New)),
        Leads(Old, New, Changed, IsThorough), Known(Before),
        Size(std::max({Before.Instrs.size(), After.Instrs.size(), LeastSize})),
        HasInvariantLoads(any_of(Before.Instrs, [](const Instruction &Each) {
          return Each.IsInvariant;
        })) {}

  void run() {
    cover(OfNew);
    cover(OfOld);
    followLeads();
  }

private:
  void cover(Explorer &Leader);
  void followLeads();
  Explorer explorerOf(Machine &Side) const;
  uint64_t spent() const {
    return Old.Spent + New.Spent + (OfOld.Goals.Spent + OfNew.Goals.Spent) / 8;
  }
  void compareOnce(Explorer &Leader, Inputs Numbers, bool MayForce);
  Agreement follow(Explorer &Follower, const Trace &Led, World &Outside);
  void retryUnforced(World &Outside);
  void retryOverlapping(World &Outside, size_t NumObservations);
  void noteAgreement(size_t NumObservations);
  void noteDifference(const Difference &Differs);
  void worsen(InstrIndex Reader, Verdict Given) {
    Into.Verdicts[Reader] = std::max(Into.Verdicts[Reader], Given);
  }

  const Program &After;
  const Changes &Changed;
  bool IsThorough;
  Effort Limits;
  Outcome &Into;
  Machine Old, New;
  Explorer OfOld, OfNew;
  Suspects Leads;
  Promises Known;
  size_t Size;
  bool HasInvariantLoads;
  unsigned NumRuns = 0;
  bool HasDiffered = false; ///< In a way that proves nothing.
};

Explorer Trials::explorerOf(Machine &Side) const {
  const Program &Code = Side.Code;
  // Where each branch and predicate is still there, the later function's runs
  // take the earlier one along.
  IndexSet<BlockIndex> Goals =
      !Side.IsReference || IsThorough || !Changed.keepsDecisions()
          ? Changed.blocksOf(Code)
          : IndexSet<BlockIndex>();
  for (const Instruction &Instr : Code.Instrs)
    if (Instr.HasBrokenRead && !Side.IsReference)
      Goals.insert(Instr.Block);
  // A branch with the same targets shows a fault whichever way it goes.
  return {Side, Goals, [&](BlockIndex From, BlockIndex To) {
            return Changed.blocksOf(Code).contains(From) &&
                   (IsThorough || !Changed.keepsEdge(Code, From, To));
          }};
}

void Trials::cover(Explorer &Leader) {
  for (unsigned InVain = 0;
       !Into.Found && Leader.Goals.numGoals() && InVain < Limits.Patience;) {
    if (spent() > Limits.CoveringSteps * Size) {
      std::ranges::replace(Into.Verdicts, Verdict::NotReached,
                           Verdict::OutOfBudget);
      return;
    }
    unsigned Left = Leader.Goals.numGoals();
    bool MayForce = !HasDiffered || NumRuns % 2;
    compareOnce(Leader, MayForce ? Inputs::Wide : Inputs(1 + NumRuns / 2 % 3),
                MayForce);
    InVain = Leader.Goals.numGoals() < Left ? 0 : InVain + 1;
  }
}

void Trials::followLeads() {
  uint64_t FirstStep = spent(), FirstRun = NumRuns;
  auto MayGoOn = [&] {
    Budget Allowed = Leads.hasSign() ? Limits.Alarmed : Limits.Calm;
    return !Into.Found && NumRuns - FirstRun < Allowed.Runs &&
           spent() - FirstStep <
               std::min(Allowed.Steps * Size,
                        MostForLeads + Limits.Calm.Steps * Size) +
                   HasDiffered * ForSettling;
  };
  for (Dice Chance; MayGoOn();) {
    auto [Side, Block] = Leads.pick(Chance, Into.Verdicts);
    Explorer &Leader = Side == &Old ? OfOld : OfNew;
    Leader.Goals.aimAt(Block);
    for (Inputs Numbers :
         {Inputs::Small, Inputs::Wide, Inputs::Tiny, Inputs::Mixed})
      if (MayGoOn())
        compareOnce(Leader, Numbers,
                    !HasDiffered || (IsThorough && Numbers != Inputs::Tiny &&
                                     Chance.below(2)));
  }
}

Agreement Trials::follow(Explorer &Follower, const Trace &Led, World &Outside) {
  size_t Enough = 3 * Led.Steps.size() + LeastSize;
  Follower.Runner.run(Outside, Enough);
  Agreement Result = compareRuns(Old, New);
  if (!Result.Differs && (Follower.Runner.Run.End != Stop::OutOfSteps ||
                          Led.End == Stop::OutOfSteps))
    return Result;
  if (!Result.Differs) {
    HasDiffered = true;
    Follower.bringHome(Outside, Enough *= 2);
  }
  Old.run(Outside, Enough);
  New.run(Outside, Enough);
  return compareRuns(Old, New);
}

/// Often forcing has only cut a loop short.
void Trials::retryUnforced(World &Outside) {
  size_t Forced = Old.Run.Steps.size() + New.Run.Steps.size();
  Outside.Answers.clear();
  for (Machine *Side : {&Old, &New}) {
    Side->run(Outside, LongRun);
    Side->Spent -= Side->Run.Steps.size();
  }
  Limits.LongRuns -=
      Old.Run.Steps.size() + New.Run.Steps.size() > 3 * Forced + LeastSize;
  if (std::optional<Difference> Unforced = compareRuns(Old, New).Differs)
    noteDifference(*Unforced);
}

/// Pointers that are made up never meet by themselves.
void Trials::retryOverlapping(World &Outside, size_t NumObservations) {
  auto Pair = findReordered(Old, New, NumObservations, Known);
  if (!Pair)
    return;
  auto [One, Other] = *Pair;
  if (NumRuns % 2)
    std::swap(One, Other);
  if (!moveAccess(Old, One, Other.Address, Outside) &&
      !moveAccess(Old, Other, One.Address, Outside))
    return;
  Leads.addSign(Old, Old.instrAt(One.Step)->Block);
  for (Machine *Side : {&Old, &New})
    Side->run(Outside, 2 * Side->Run.Steps.size() + LeastSize);
  if (std::optional<Difference> Differs = compareRuns(Old, New).Differs)
    noteDifference(*Differs);
}

void Trials::compareOnce(Explorer &Leader, Inputs Numbers, bool MayForce) {
  Explorer &Follower = &Leader == &OfOld ? OfNew : OfOld;
  // Only the earlier function knows all the memory that no call changes.
  World Outside(++NumRuns,
                /*CallsWrite=*/&Leader == &OfOld || !HasInvariantLoads);
  Leader.explore(Outside,
                 {NumRuns, Numbers, MayForce,
                  (MayForce ? ForcedSteps : Limits.UnforcedSteps) * Size});
  Agreement Result = follow(Follower, Leader.Runner.Run, Outside);
  size_t Agreed = Result.NumObservations;
  noteAgreement(Agreed);
  Leader.Goals.retryFrom(Agreed ? Leader.Runner.Run.stepOf(Agreed - 1) : 0);
  Follower.Goals.credit(Follower.Runner.Run);
  Into.Omissions.insert(Result.Omissions.begin(), Result.Omissions.end());
  for (InstrIndex Reader :
       Leads.lookAtRuns(Agreed + Result.Differs.has_value()))
    if (After.Instrs[Reader].HasBrokenRead)
      worsen(Reader, Verdict::OtherValue);
  if (!Result.Differs)
    return retryOverlapping(Outside, Agreed);
  noteDifference(*Result.Differs);
  if (!Into.Found && !Outside.Answers.empty() && Limits.LongRuns)
    retryUnforced(Outside);
}

void Trials::noteAgreement(size_t NumObservations) {
  StepIndex End = NumObservations ? New.Run.stepOf(NumObservations - 1) + 1 : 0;
  for (const Executed &Step : ArrayRef(New.Run.Steps).take_front(End))
    if (Step.Instr.isValid() && !(Step.IsSkipped && Step.IsGuard))
      if (Verdict &Own = Into.Verdicts[Step.Instr]; Own <= Verdict::OutOfBudget)
        Own = Verdict::Same;
}

void Trials::noteDifference(const Difference &Differs) {
  Trail Steps = findCause(Old, New, Differs, Changed);
  Ruling Ruled = judge(Old, New, Differs, Steps, Changed, Known);
  if (Ruled == Ruling::Void)
    return;
  HasDiffered = true;
  Verdict Given = Ruled == Ruling::Forced    ? Verdict::OnlyWhenForced
                  : Ruled == Ruling::Inexact ? Verdict::OnlyWhenInexact
                                             : Verdict::Changed;
  // A read without a value on the way is only a sign of the difference.
  for (StepIndex Step : closureOf(
           New.Run, rootsOf(New.Run, Differs.New, Differs.Observation, true)))
    if (New.instrAt(Step) && New.instrAt(Step)->HasBrokenRead)
      worsen(New.Run.Steps[Step].Instr, Given);
  if (InstrIndex Reader = Steps.Why.Reader; Reader.isValid()) {
    worsen(Reader, Given);
    Leads.addSign(New, After.Instrs[Reader].Block);
  }
  Steps.Why.IsExact = Ruled == Ruling::Exact;
  if (Given == Verdict::Changed)
    Into.Found = std::move(Steps.Why);
}

} // namespace

void runTrials(const Program &Before, const Program &After,
               const Changes &Changed, bool IsThorough, Outcome &Into) {
  Trials(Before, After, Changed, IsThorough, Into).run();
}

} // namespace mirfix::values
