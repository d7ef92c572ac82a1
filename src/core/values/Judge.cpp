#include "values/Judge.h"

#include "values/Aliasing.h"
#include "values/Excuses.h"
#include "values/Slices.h"

using namespace llvm;

namespace mirfix::values {

namespace {

/// How many computations back two steps must agree, to be taken for one. Equal
/// values alone are too often chance.
constexpr unsigned TermDepth = 4;

/// Whether two runs that both come by this value have done so for one reason.
/// It is unlike a count, a mask or a flag.
bool isTelling(Bits Value) {
  return !Value.Undefined &&
         popcount(uint32_t(Value.Value ^ Value.Value << 1)) >= 10;
}

/// One of the two runs, and where each of its values came from.
class Derivations {
public:
  Derivations(const Machine &Runner, const Evidence &Seen, size_t Observation)
      : Code(Runner.Code), Run(Runner.Run), Seen(Seen),
        Observation(Observation), Terms(Run.Steps.size()) {
    BitVector HasEntropy(Run.Steps.size());
    for (StepIndex Step = 0; Step != Run.Steps.size(); ++Step) {
      const Instruction *Instr = Runner.instrAt(Step);
      bool Moves = Instr && Instr->OnlyMoves;
      for (const Source &Each : Run.sourcesOf(Step).drop_front(
               Moves ? Run.Steps[Step].NumAddressSources : 0))
        for (unsigned Depth = !Moves;
             Depth != TermDepth && (!Each.Reg || Each.Operand != Instr->Tested);
             ++Depth)
          Terms[Step][Depth] += Terms[Each.Writer][Depth - !Moves];
      // What is made of a flag alone has few values, however they look.
      HasEntropy[Step] =
          Run.sourcesOf(Step).empty() || !Run.leversOf(Step).empty();
      for (const Source &Each : Run.sourcesOf(Step))
        if (isTelling(Each.Value) && HasEntropy[Each.Writer]) {
          Telling.insert(Each.Value.hash());
          HasEntropy.set(Step);
        }
      for (const Lever &Each : Run.leversOf(Step))
        if (Each.IsForced)
          Asked.insert(Each.Key);
      if (Moves)
        continue;
      for (uint64_t &Term : Terms[Step])
        Term = mix(Run.Steps[Step].Signature, Term);
      Known.insert(Terms[Step].back() >> 1);
    }
  }

  /// Of the path only the first \p Depth blocks count.
  bool isExact(size_t Depth) const {
    return none_of(rootsOf(Run, Seen, Observation, true), [&](StepIndex Step) {
      return Run.Steps[Step].IsInexact &&
             (Depth >= Run.Path.size() || Step < Run.Path[Depth].first);
    });
  }

  /// The values that it reads in computing what the other run does not. Nothing
  /// if the pass may have meant to change one of those computations.
  std::optional<DenseSet<uint64_t>> ownReads(const Derivations &Other,
                                             const Changes &Changed,
                                             bool IsSamePath,
                                             StepIndex Fork) const {
    // What comes after a fork differs because of it.
    std::vector<StepIndex> Roots = rootsOf(Run, Fork ? Evidence() : Seen,
                                           Observation, !Fork && !IsSamePath);
    DenseSet<uint64_t> Values;
    if (Fork) {
      erase_if(Roots, [&](StepIndex Step) { return Step > Fork; });
      Roots.push_back(Fork);
    }
    if (any_of(Roots, [&](StepIndex Step) { return Run.Steps[Step].IsUnsure; }))
      return std::nullopt;
    // Another comparison may well be right: n > 8 is n - 8 > 0.
    auto IsForcedAlone = [&](StepIndex Step) {
      return any_of(Run.leversOf(Step), [&](const Lever &Each) {
        return Each.IsForced && !Other.Asked.contains(Each.Key);
      });
    };
    auto IsOwn = [&](StepIndex Step) {
      return !Other.Known.contains(Terms[Step].back() >> 1) ||
             IsForcedAlone(Step);
    };
    auto IsFollowed = [&](const Source &Read) {
      InstrIndex Instr = Run.Steps[Read.Writer].Instr;
      return Instr.isValid() && (Code.Instrs[Instr].OnlyMoves ||
                                 (IsOwn(Read.Writer) &&
                                  !Other.Telling.contains(Read.Value.hash())));
    };
    for (const Source &Each : Fork ? ArrayRef<Source>() : Seen.Sources)
      Values.insert(Each.Value.hash());
    for (StepIndex Step : closureOf(Run, Roots, IsFollowed)) {
      if (!Run.Steps[Step].Instr.isValid() || !IsOwn(Step))
        continue;
      const Instruction &Instr = Code.Instrs[Run.Steps[Step].Instr];
      if (Instr.OnlyMoves)
        continue;
      if (Instr.IsPliable || Changed.hasChanged(Instr.Kind) ||
          IsForcedAlone(Step))
        return std::nullopt;
      for (const Source &Each : Run.sourcesOf(Step))
        Values.insert(Each.Value.hash());
    }
    return Values;
  }

private:
  const Program &Code;
  const Trace &Run;
  const Evidence &Seen;
  size_t Observation;
  /// For each step: hashes of what it computes, and from what. Moves add
  /// nothing.
  std::vector<std::array<uint64_t, TermDepth>> Terms;
  DenseSet<uint64_t> Known;   ///< The deepest of each.
  DenseSet<uint64_t> Asked;   ///< The keys of what it compares.
  DenseSet<uint64_t> Telling; ///< Such values as it reads.
};

} // namespace

/// Whether a value is overwritten on the way to a read that the flags, too, say
/// gets none. No pass means that, unless it updates the value in place.
static bool isConfirmedByFlags(const Machine &New, const Trail &Steps) {
  auto Reads = [&](const Operand &Each) {
    return Each.IsRead && Each.Reg == Steps.Why.Destroyed;
  };
  return Steps.Why.Destroyer.isValid() &&
         none_of(New.Code.operandsOf(New.Code.Instrs[Steps.Why.Destroyer]),
                 Reads) &&
         any_of(drop_end(Steps.NewChain), [&](StepIndex Step) {
           return any_of(New.Code.operandsOf(*New.instrAt(Step)),
                         [&](const Operand &Each) {
                           return Each.Reg == Steps.Why.Destroyed &&
                                  Each.Broken ==
                                      lowBits(std::min(Each.Bytes.Size, 32U));
                         });
         });
}

static size_t depthOf(const Trace &Run, StepIndex Step) {
  return partition_point(Run.Path,
                         [&](auto Each) { return Each.first <= Step; }) -
         Run.Path.begin();
}

Ruling judge(const Machine &Old, const Machine &New, const Difference &Found,
             const Trail &Steps, const Changes &Changed, Promises &Known) {
  if (expandsMacro(Old, Found.Observation, Changed))
    return Ruling::Inexact;
  const Alignment &Paths = Steps.Paths;
  Derivations From(Old, Found.Old, Found.Observation),
      To(New, Found.New, Found.Observation);
  // On one path, what is forced after a wrong store cannot have caused it.
  size_t Depth = Paths.IsSame && Found.Is == Symptom::InMemory
                     ? std::max(depthOf(Old.Run, Found.Old.Step),
                                depthOf(New.Run, Found.New.Step))
                     : SIZE_MAX;
  bool IsExact = From.isExact(Depth) && To.isExact(Depth);
  bool IsReordered =
      restsOnCoincidence(Old, New, Found, Paths.Fork, IsExact, Known);
  if ((IsExact && IsReordered) || mayReadUnsetSlot(Old, Steps))
    return Ruling::Void;
  if (IsExact)
    return Ruling::Exact;
  if (!IsReordered && isConfirmedByFlags(New, Steps))
    return Ruling::Rewired;
  auto Lost = From.ownReads(To, Changed, Paths.IsSame, Paths.Fork.first);
  auto Gained = To.ownReads(From, Changed, Paths.IsSame, Paths.Fork.second);
  bool IsAligned =
      Paths.IsSame || (Paths.Fork.first && Steps.Why.Is == Cause::OtherInput);
  bool IsRewired =
      Lost && Gained && !IsReordered &&
      (IsAligned || (Changed.keepsDecisions() &&
                     (Changed.keepsGraph() || !Paths.Fork.first))) &&
      !mayBeExplainedByOpcodes(Old, New, Steps) &&
      !isForcedOnOneSide(Old, New, Steps);
  bool IsForced = false;
  bool UsesDroppedConstant = any_of(
      closureOf(Old.Run, rootsOf(Old.Run, Found.Old, Found.Observation, true)),
      [&](StepIndex Step) {
        return Old.instrAt(Step) &&
               Changed.dropsConstant(Old.instrAt(Step)->Kind) &&
               Changed.blocksOf(Old.Code).contains(Old.instrAt(Step)->Block) &&
               Old.Run.sourcesOf(Step).empty();
      });
  for (const Lever &Each :
       concat<const Lever>(Old.Run.Levers, New.Run.Levers)) {
    IsForced |= Each.IsForced;
    uint64_t Left = Bits{Each.A}.hash(), Right = Bits{Each.B}.hash();
    // A pass may use either of two values that a comparison has found equal.
    if (Each.IsForced && Each.Answer == Equal && UsesDroppedConstant)
      IsRewired = false;
    for (auto [A, B] : {std::pair(Left, Right), {Right, Left}})
      if (IsRewired && Each.IsForced && Each.Answer == Equal &&
          Lost->contains(A) && Gained->contains(B))
        IsRewired = Lost->contains(B) && Gained->contains(A);
  }
  return IsRewired  ? Ruling::Rewired
         : IsForced ? Ruling::Forced
                    : Ruling::Inexact;
}

} // namespace mirfix::values
