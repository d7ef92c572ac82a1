// How the explorer makes a decision go the other way.

#include "values/Explorer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace mirfix::values {

/// How many steps behind a decision are searched for what decides it.
constexpr size_t MaxCauses = 24;
/// Where forcing is allowed, an input from longer ago is not worth the replay.
constexpr StepIndex MaxReplay = 12;

/// The nearest come first. A load's address has no say in what it loads.
SmallVector<Lever, 8> Explorer::leversBehind(ArrayRef<StepIndex> Steps) const {
  SmallVector<Lever, 8> Found;
  SmallSetVector<StepIndex, 32> Causes(Steps.begin(), Steps.end());
  for (size_t At = 0;
       At != Causes.size() && At != (Way.MayForce ? 1 : 4) * MaxCauses; ++At) {
    ArrayRef<Lever> Own = Run.leversOf(Causes[At]);
    append_range(Found, Own);
    if (Own.empty() || Own.back().Is != Lever::FromOutside)
      for (const Source &Each : Run.sourcesOf(Causes[At]))
        Causes.insert(Each.Writer);
  }
  return Found;
}

bool Explorer::tryInput(const Lever &From, uint64_t Value, Replay Works) {
  if (!((Value ^ From.A) & lowBits(8ULL * From.Asked.Bytes.Size)))
    return false;
  Outside->write(From.Asked, Value, From.FirstStep);
  Runner.rewind(Stale = std::min(Stale, From.FirstStep));
  if (Works())
    return true;
  Outside->write(From.Asked, From.A, From.FirstStep);
  return false;
}

/// The latest come first, since they have decided the least.
SmallVector<Lever, 8> Explorer::inputsOf(const Lever &Test) const {
  SmallVector<Lever, 8> Found = leversBehind(Test.Step);
  erase_if(Found, [&](const Lever &Each) {
    return Each.Is != Lever::FromOutside ||
           (Way.MayForce && !Goals.waypoint().isValid() &&
            Each.FirstStep + MaxReplay < Test.Step);
  });
  stable_sort(Found, [](const Lever &A, const Lever &B) {
    return A.FirstStep > B.FirstStep;
  });
  Found.truncate(std::min<size_t>(Found.size(), Way.KeepsInputs ? 0
                                                : Way.MayForce  ? 1
                                                                : 3));
  return Found;
}

/// By how much the input moves for each unit of the comparison. It is often a
/// length, and the comparison counts elements.
std::optional<double> Explorer::slopeOf(const Lever &Test, const Lever &From,
                                        Replay Works) {
  std::optional<double> Slope;
  int64_t Probe = From.Asked.Bytes.Size == 1 ? 1 : 64;
  tryInput(From, From.A + Probe, [&] {
    Works();
    for (const Lever &Now : Test.Step < Run.Steps.size()
                                ? Run.leversOf(Test.Step)
                                : ArrayRef<Lever>())
      if (int64_t Moved =
              signExtended(Now.A - Now.B - (Test.A - Test.B), Test.Width);
          Now.Is == Test.Is && Moved)
        Slope = double(Probe) / double(Moved);
    return false;
  });
  return Slope;
}

/// \p Values are for the left side of the comparison, if the right one stays.
bool Explorer::adjustInputs(const Lever &Test, ArrayRef<Lever> Candidates,
                            ArrayRef<uint64_t> Values, Replay Works) {
  for (const Lever &From : Candidates) {
    auto Is = [&](uint64_t Side) {
      return !((From.A ^ Side) & lowBits(Test.Width));
    };
    if (Is(Test.A) || Is(Test.B)) {
      for (uint64_t Value : Values)
        if (tryInput(
                From,
                signExtended(Is(Test.A) ? Value : Test.B - (Value - Test.A),
                             Test.Width),
                Works))
          return true;
      continue;
    }
    if (Way.MayForce)
      continue;
    if (std::optional<double> Slope = slopeOf(Test, From, Works))
      for (uint64_t Value : Values)
        if (tryInput(From,
                     From.A +
                         int64_t(*Slope * double(signExtended(Value - Test.A,
                                                              Test.Width))),
                     Works))
          return true;
    for (uint64_t Value : {From.A ? 0 : ~From.A,
                           Chance.below(2) ? Chance.next() : Chance.below(256)})
      if (tryInput(From, Value, Works))
        return true;
  }
  return false;
}

bool Explorer::wasAskedBefore(const Lever &Test) {
  for (; NumAsked < Run.Levers.size(); ++NumAsked)
    if (const Lever &Each = Run.Levers[NumAsked];
        Each.Is != Lever::FromOutside) {
      unsigned &First =
          FirstAsked.try_emplace(Each.Key, NumAsked).first->second;
      if (First > NumAsked || Run.Levers[First].Key != Each.Key)
        First = NumAsked;
    }
  unsigned First = FirstAsked.lookup(Test.Key);
  return First < Run.Levers.size() && Run.Levers[First].Key == Test.Key &&
         Run.Levers[First].Step < Test.Step;
}

bool Explorer::force(const Lever &Test, ArrayRef<uint64_t> Answers,
                     Replay Works) {
  bool IsSwapped =
      Test.Is != Lever::Choice && Test.Is != Lever::Switch && Test.A > Test.B;
  auto [Filed, IsNew] = Outside->Answers.try_emplace(Test.Key);
  uint32_t Old = Filed->second;
  for (uint64_t Answer : Answers) {
    Outside->Answers[Test.Key] =
        IsSwapped ? uint32_t(reversed(Order(Answer))) : uint32_t(Answer);
    Runner.rewind(Stale = std::min(Stale, Test.Step));
    if (Works())
      return true;
  }
  if (IsNew)
    Outside->Answers.erase(Test.Key);
  else
    Outside->Answers[Test.Key] = Old;
  return false;
}

bool Explorer::flip(ArrayRef<StepIndex> Decisions, Replay Works,
                    BlockIndex Wanted) {
  SmallVector<Lever, 8> Levers = leversBehind(Decisions), Tests;
  for (const Lever &Each : Levers)
    if (Each.Is != Lever::FromOutside && Tests.size() < 3)
      Tests.push_back(Each);
  SmallVector<bool> MayForce = map_to_vector(Tests, [&](const Lever &Test) {
    return (Way.MayForce || Test.Is == Lever::Choice ||
            (Test.Is == Lever::Switch &&
             Test.Answer + 1 == Runner.Code.Tables.size())) &&
           !wasAskedBefore(Test);
  });
  auto Candidates = map_to_vector<3>(
      Tests, [&](const Lever &Test) { return inputsOf(Test); });
  // From here on the run may be another one.
  Stale = ~0U;
  auto Flips = [&](size_t Which, Replay Works) {
    const Lever &Test = Tests[Which];
    ArrayRef<Lever> Own = Candidates[Which];
    bool Forces = MayForce[Which];
    if (Test.Is == Lever::Choice)
      return Forces && force(Test, !Test.Answer, Works);
    if (Test.Is == Lever::Switch) {
      ArrayRef<BlockIndex> Table = Runner.Code.Tables[Test.Answer];
      uint64_t Entry = find(Table, Wanted) - Table.begin();
      return Entry != Table.size() && ((Forces && force(Test, Entry, Works)) ||
                                       adjustInputs(Test, Own, Entry, Works));
    }
    SmallVector<uint64_t> Values{Test.B, Test.B + 1, Test.B - 1},
        Answers{Equal, Greater, Less};
    if (Test.Is == Lever::FloatComparison)
      Answers.push_back(Unordered);
    erase(Values, Test.A);
    erase(Answers, Test.Answer);
    if (Way.Numbers != Inputs::Wide && Chance.below(2))
      std::reverse(Values.begin(), Values.end());
    // Nothing denies that a value is equal to itself.
    return (!Test.IsForced && adjustInputs(Test, Own, Values, Works)) ||
           (Forces && Test.A != Test.B && force(Test, Answers, Works));
  };
  bool HasFlipped = any_of(seq(Tests.size()),
                           [&](size_t Which) { return Flips(Which, Works); });
  // A predicate may combine comparisons.
  if (!HasFlipped && Tests.size() > 1)
    HasFlipped = Flips(0, [&] {
      return Works() || Flips(1, [&] {
               return Works() ||
                      (Way.MayForce && Tests.size() > 2 && Flips(2, Works));
             });
    });
  // A truth value that comes in is tested without a comparison.
  if (!HasFlipped && Tests.empty() && !Levers.empty() && !Way.KeepsInputs)
    HasFlipped = tryInput(Levers[0], !Levers[0].A, Works) ||
                 tryInput(Levers[0], ~Levers[0].A, Works);
  if (!HasFlipped && Stale != ~0U) {
    Runner.rewind(Stale);
    Works();
  }
  while (NumAsked && (NumAsked > Run.Levers.size() ||
                      Run.Levers[NumAsked - 1].Step >= Stale))
    --NumAsked;
  return HasFlipped;
}

} // namespace mirfix::values
