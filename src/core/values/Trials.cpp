#include "values/Trials.h"

#include "values/Explorer.h"
#include "values/Judge.h"
#include "values/Slices.h"

using namespace llvm;

namespace mirfix::values {
namespace {

/// Limits for one pair of functions. Steps are per instruction, so that the
/// time is linear in the function's size.
struct Budget {
  unsigned Runs;
  unsigned Steps;
};

constexpr unsigned Coverage = 30, ThoroughCoverage = 200;
constexpr Budget ForSuspects{32, 20}, ForThoroughness{64, 300},
    ForThoroughSuspects{600, 3000};
/// Small functions count as this large, which leaves room for their loops.
constexpr size_t LeastSize = 150;
constexpr size_t LongRun = 200000;
constexpr size_t MaxSuspects = 64;

class Trials {
public:
  Trials(const Program &Before, const Program &After, const Changes &Changed,
         bool IsThorough, Outcome &Into)
      : Before(Before), After(After), Changed(Changed), IsThorough(IsThorough),
        Verdicts(Into.Verdicts), Found(Into.Found), Omissions(Into.Omissions),
        Old(Before, Before, After), New(After, Before, After) {}

  void explore();

private:
  void compareOnce(Explorer &Leader, Explorer &Follower, const Strategy &Way);
  void noteAgreement(size_t NumObservations);
  void noteDifference(const Difference &Differs);
  void noteSuspects(size_t NumObservations);
  void suspect(const Machine &Side, BlockIndex Block, bool IsSign = true);

  const Program &Before, &After;
  const Changes &Changed;
  bool IsThorough;
  IndexedVector<InstrIndex, Verdict> &Verdicts;
  std::optional<Cause> &Found;
  std::set<Omission> &Omissions;

  Machine Old, New;
  /// Blocks after which the two functions may hold different values.
  std::vector<std::pair<const Machine *, BlockIndex>> Suspects;
  /// Those in which one computes what the other does not, as the pass may mean.
  std::vector<std::pair<const Machine *, BlockIndex>> Rewritten;
  bool HasDiffered = false; ///< In a way that proves nothing.
  bool HasSign = false;
  bool HasInvariantLoads = any_of(
      Before.Instrs, [](const Instruction &Each) { return Each.IsInvariant; });
  unsigned LongRuns = 4; ///< That are left.
};

void Trials::suspect(const Machine &Side, BlockIndex Block, bool IsSign) {
  auto &List = IsSign ? Suspects : Rewritten;
  if (List.size() < MaxSuspects && !is_contained(List, std::pair(&Side, Block)))
    List.emplace_back(&Side, Block);
}

void Trials::explore() {
  IndexSet<BlockIndex> Wanted = Changed.blocksOf(After);
  for (const Instruction &Instr : After.Instrs)
    if (Instr.HasBrokenRead)
      Wanted.insert(Instr.Block);
  // A branch with the same targets shows a fault whichever way it goes.
  auto EdgesOf = [&](const Program &Side) {
    return [&](BlockIndex From, BlockIndex To) {
      return Changed.blocksOf(Side).contains(From) &&
             (IsThorough || !Changed.keepsEdge(Side, From, To));
    };
  };
  Explorer OfOld(Old,
                 IsThorough || !Changed.keepsDecisions()
                     ? Changed.blocksOf(Before)
                     : IndexSet<BlockIndex>(),
                 EdgesOf(Before));
  Explorer OfNew(New, Wanted, EdgesOf(After));

  size_t Size =
      std::max({Before.Instrs.size(), After.Instrs.size(), LeastSize});
  auto Spent = [&] {
    return Old.Spent + New.Spent + (OfOld.Goals.Spent + OfNew.Goals.Spent) / 8;
  };
  unsigned Number = 0;
  auto RunWith = [&](Explorer &Leader, Inputs Numbers, bool MayForce) {
    Explorer &Follower = &Leader == &OfOld ? OfNew : OfOld;
    compareOnce(Leader, Follower,
                {++Number, Numbers, MayForce,
                 (MayForce || !IsThorough ? 3 : 12) * Size});
    Follower.Goals.credit(Follower.Runner.Run);
  };

  // Runs that meet no goal, one after the other.
  unsigned Patience = IsThorough ? 12 : 3;
  for (Explorer *Leader : {&OfNew, &OfOld})
    for (unsigned InVain = 0;
         !Found && Leader->Goals.numGoals() && InVain < Patience;) {
      if (Spent() > (IsThorough ? ThoroughCoverage : Coverage) * Size) {
        replace(Verdicts, Verdict::NotReached, Verdict::OutOfBudget);
        break;
      }
      unsigned Left = Leader->Goals.numGoals();
      bool MayForce = !HasDiffered || Number % 2;
      RunWith(*Leader, MayForce ? Inputs::Wide : Inputs(1 + Number / 2 % 3),
              MayForce);
      InVain = Leader->Goals.numGoals() < Left ? 0 : InVain + 1;
    }

  auto Extra = [&] {
    return !IsThorough ? Suspects.empty() ? Budget() : ForSuspects
           : HasSign   ? ForThoroughSuspects
                       : ForThoroughness;
  };
  std::vector<std::pair<const Machine *, BlockIndex>> Others;
  for (const Machine *Side : {&New, &Old})
    for (BlockIndex Block : Changed.blocksOf(Side->Code))
      Others.emplace_back(Side, Block);
  Dice Chance;
  uint64_t Start = Spent();
  // A waypoint lasts for a run with each kind of numbers.
  for (unsigned Count = 0;
       !Found && Count < Extra().Runs && Spent() - Start < Extra().Steps * Size;
       Count += 4) {
    // A block that no run has reached gets more tries.
    if (auto Unreached =
            find_if(Others,
                    [&](auto Each) {
                      IndexRange<InstrIndex> Own =
                          Each.first->Code.Blocks[Each.second].Instrs;
                      return Each.first == &New && !Own.empty() &&
                             Verdicts[Own.Begin] != Verdict::Same &&
                             Verdicts[Own.Begin] <= Verdict::OutOfBudget &&
                             Chance.below(2);
                    });
        IsThorough && Unreached != Others.end())
      suspect(New, Unreached->second, /*IsSign=*/false);
    const auto &List = !Suspects.empty() && (!IsThorough || Chance.below(4))
                           ? Suspects
                       : !Rewritten.empty() && Chance.below(2) ? Rewritten
                                                               : Others;
    // The first suspects are the causes of the later ones.
    auto [Side, Block] = List[Chance.below(
        &List == &Suspects ? Chance.below(List.size()) + 1 : List.size())];
    Explorer &Leader = Side == &Old ? OfOld : OfNew;
    for (Inputs Numbers :
         {Inputs::Small, Inputs::Wide, Inputs::Tiny, Inputs::Mixed})
      if (!Found && Spent() - Start < Extra().Steps * Size) {
        Leader.Goals.aimAt(Block);
        RunWith(Leader, Numbers,
                !HasDiffered ||
                    (IsThorough && Numbers != Inputs::Tiny && Chance.below(2)));
      }
  }
}

void Trials::compareOnce(Explorer &Leader, Explorer &Follower,
                         const Strategy &Way) {
  // Only the earlier function knows all the memory that no call changes.
  World Outside(Way.Seed,
                /*CallsWrite=*/Leader.Runner.IsReference || !HasInvariantLoads);
  Leader.explore(Outside, Way);
  size_t Enough = 3 * Leader.Runner.Run.Steps.size() + LeastSize;
  Follower.Runner.run(Outside, Enough);
  Agreement Result = compareRuns(Old, New);
  bool IsAstray = !Result.Differs &&
                  Follower.Runner.Run.End == Stop::OutOfSteps &&
                  Leader.Runner.Run.End != Stop::OutOfSteps;
  if (IsAstray) {
    HasDiffered = true;
    Follower.bringHome(Outside, Enough *= 2);
  }
  if (Result.Differs || IsAstray) {
    Old.run(Outside, Enough);
    New.run(Outside, Enough);
    Result = compareRuns(Old, New);
  }
  noteAgreement(Result.NumObservations);
  Leader.Goals.retryFrom(
      Result.NumObservations
          ? Leader.Runner.Run.stepOf(Result.NumObservations - 1)
          : 0);
  Omissions.insert(Result.Omissions.begin(), Result.Omissions.end());
  noteSuspects(Result.NumObservations + Result.Differs.has_value());
  if (Result.Differs)
    noteDifference(*Result.Differs);
  // Often forcing has only cut a loop short.
  if (Result.Differs && !Found && IsThorough && !Outside.Answers.empty() &&
      LongRuns) {
    Outside.Answers.clear();
    Old.run(Outside, LongRun);
    New.run(Outside, LongRun);
    LongRuns -= Old.Run.Steps.size() + New.Run.Steps.size() > Enough * 2;
    Old.Spent -= Old.Run.Steps.size();
    New.Spent -= New.Run.Steps.size();
    if (std::optional<Difference> Unforced = compareRuns(Old, New).Differs)
      noteDifference(*Unforced);
  }
}

void Trials::noteAgreement(size_t NumObservations) {
  StepIndex End = NumObservations ? New.Run.stepOf(NumObservations - 1) + 1 : 0;
  for (const Executed &Step : ArrayRef(New.Run.Steps).take_front(End))
    if (Step.Instr.isValid() &&
        (!Step.IsSkipped || After.Instrs[Step.Instr].Branches))
      if (Verdict &Own = Verdicts[Step.Instr]; Own <= Verdict::OutOfBudget)
        Own = Verdict::Same;
}

/// Even runs that agree may show that a computation gets other inputs. A pass
/// that only moves, adds or drops it leaves such steps on one side alone.
void Trials::noteSuspects(size_t NumObservations) {
  if (!NumObservations)
    return;
  auto Computed = [&](const Machine &Side) {
    return make_filter_range(
        ArrayRef(Side.Run.Steps)
            .take_front(Side.Run.stepOf(NumObservations - 1) + 1),
        [&](const Executed &Step) {
          return Step.Instr.isValid() && !Step.IsSkipped &&
                 Side.Code.Instrs[Step.Instr].computes();
        });
  };
  uint64_t Balance = 0;
  for (const Machine *Side : {&Old, &New})
    for (const Executed &Step : Computed(*Side))
      if (!Changed.hasChanged(Side->Code.Instrs[Step.Instr].Kind) || IsThorough)
        Balance += Side->IsReference ? Step.Signature : -Step.Signature;
  if (!Balance)
    return;

  std::array<DenseSet<uint64_t>, 2> Signatures, OddKinds;
  for (const Machine *Side : {&Old, &New})
    for (const Executed &Step : Computed(*Side))
      Signatures[Side->IsReference].insert(Step.Signature >> 1);
  for (const Machine *Side : {&Old, &New})
    for (const Executed &Step : Computed(*Side)) {
      const Instruction &Instr = Side->Code.Instrs[Step.Instr];
      if (Signatures[!Side->IsReference].contains(Step.Signature >> 1))
        continue;
      OddKinds[Side->IsReference].insert(Instr.Kind >> 1);
      if (IsThorough && Changed.hasChanged(Instr.Kind) &&
          Changed.blocksOf(Side->Code).contains(Instr.Block))
        suspect(*Side, Instr.Block, /*IsSign=*/false);
      if (OddKinds[!Side->IsReference].contains(Instr.Kind >> 1) &&
          !Side->IsReference) {
        HasSign = true;
        suspect(*Side, Instr.Block);
        if (Instr.HasBrokenRead)
          Verdicts[Step.Instr] =
              std::max(Verdicts[Step.Instr], Verdict::OtherValue);
      }
    }
}

void Trials::noteDifference(const Difference &Differs) {
  Trail Steps = findCause(Old, New, Differs, Changed);
  Ruling Ruled = judge(Old, New, Differs, Steps, Changed);
  if (Ruled == Ruling::Void)
    return;
  Cause &Why = Steps.Why;
  Why.IsExact = Ruled == Ruling::Exact;
  Verdict Given = Ruled == Ruling::Forced    ? Verdict::OnlyWhenForced
                  : Ruled == Ruling::Inexact ? Verdict::OnlyWhenInexact
                                             : Verdict::Changed;
  // A read without a value on the way is only a sign of the difference.
  for (StepIndex Step : closureOf(
           New.Run, rootsOf(New.Run, Differs.New, Differs.Observation, true)))
    if (InstrIndex Instr = New.Run.Steps[Step].Instr;
        Instr.isValid() && After.Instrs[Instr].HasBrokenRead)
      Verdicts[Instr] = std::max(Verdicts[Instr], Given);
  if (Why.Reader.isValid()) {
    Verdicts[Why.Reader] = std::max(Verdicts[Why.Reader], Given);
    suspect(New, After.Instrs[Why.Reader].Block);
  }
  HasDiffered = HasSign = true;
  if (Given == Verdict::Changed)
    Found = std::move(Why);
}

} // namespace

void runTrials(const Program &Before, const Program &After,
               const Changes &Changed, bool IsThorough, Outcome &Into) {
  Trials(Before, After, Changed, IsThorough, Into).explore();
}

} // namespace mirfix::values
