#include "values/Suspects.h"

using namespace llvm;

namespace mirfix::values {

constexpr size_t MaxSuspects = 64;

void Suspects::add(std::vector<Place> &To, Place More) {
  if (To.size() < MaxSuspects && !is_contained(To, More))
    To.push_back(More);
}

/// Two wrong ways often end alike, as in the same error code.
void Suspects::lookAtPaths(size_t NumObservations) {
  if (!Changed.keepsGraph())
    return;
  BlockIndex Last;
  for (auto [From, To] : zip(Old.Run.Path, New.Run.Path)) {
    if (To.first > New.Run.stepOf(NumObservations - 1))
      return;
    if (From.second != To.second)
      return addSign(New, Last);
    Last = To.second;
  }
}

/// A pass may well add a load or drop one. It hardly does both, or changes
/// which bytes are stored to.
void Suspects::lookAtAccesses(size_t NumObservations) {
  auto ForEachByte = [&](auto Visit) {
    for (const Machine *Side : {&Old, &New})
      for (const Access &Each : Side->Run.Accesses)
        if ((Each.Is == Zone::Heap || Each.Is == Zone::Argument) &&
            Each.Step < Side->Run.stepOf(NumObservations - 1))
          for (unsigned At = 0; At != Each.Size; ++At)
            Visit(*Side, Each,
                  (2 * (Each.Address + At) + Each.IsStore) & lowBits(63));
  };
  uint64_t Balance = 0;
  ForEachByte([&](const Machine &Side, const Access &, uint64_t Key) {
    Balance += Side.IsReference ? Key * Key : -Key * Key;
  });
  if (!Balance)
    return;
  DenseMap<uint64_t, std::array<unsigned, 2>> Counts;
  ForEachByte([&](const Machine &Side, const Access &, uint64_t Key) {
    ++Counts[Key][Side.IsReference];
  });
  bool DropsLoad = false;
  ForEachByte([&](const Machine &Side, const Access &Each, uint64_t Key) {
    std::array<unsigned, 2> Count = Counts[Key];
    BlockIndex Block = Side.instrAt(Each.Step)->Block;
    if (Count[Side.IsReference] <= Count[!Side.IsReference] ||
        !Changed.blocksOf(Side.Code).contains(Block))
      return;
    DropsLoad |= Side.IsReference && !Count[0];
    if (Each.IsStore || (DropsLoad && !Count[1]))
      addSign(Side, Block);
  });
}

/// A signature has its inputs in no order, and those of a comparison have one.
static uint64_t signatureOf(const Trace &Run, const Executed &Step) {
  uint64_t Signature = Step.Signature;
  for (const Lever &Each : Run.leversOf(&Step - Run.Steps.data()))
    if (Each.Is == Lever::Comparison || Each.Is == Lever::FloatComparison)
      Signature = mix(Signature, Each.Answer);
  return Signature;
}

SmallVector<InstrIndex> Suspects::lookAtRuns(size_t NumObservations) {
  if (!NumObservations)
    return {};
  lookAtPaths(NumObservations);
  lookAtAccesses(NumObservations);
  auto ForEachComputed = [&](auto Visit) {
    for (const Machine *Side : {&Old, &New})
      for (const Executed &Step :
           ArrayRef(Side->Run.Steps)
               .take_front(Side->Run.stepOf(NumObservations - 1)))
        if (Step.Instr.isValid() && !Step.IsSkipped &&
            Side->Code.Instrs[Step.Instr].computes())
          Visit(*Side, Step, Side->Code.Instrs[Step.Instr]);
  };
  uint64_t Balance = 0;
  ForEachComputed(
      [&](const Machine &Side, const Executed &Step, const Instruction &) {
        uint64_t Signature = signatureOf(Side.Run, Step);
        Balance += Side.IsReference ? Signature : -Signature;
      });
  if (!Balance)
    return {};

  std::array<DenseSet<uint64_t>, 2> Signatures;
  ForEachComputed(
      [&](const Machine &Side, const Executed &Step, const Instruction &) {
        Signatures[Side.IsReference].insert(signatureOf(Side.Run, Step) >> 1);
      });
  // A pass that moves, adds or drops a computation leaves odd steps on one
  // side.
  DenseSet<uint64_t> OddBefore;
  SmallVector<InstrIndex> Found;
  ForEachComputed([&](const Machine &Side, const Executed &Step,
                      const Instruction &Instr) {
    if (Signatures[!Side.IsReference].contains(signatureOf(Side.Run, Step) >>
                                               1))
      return;
    if (WantsAll && Changed.hasChanged(Instr.Kind) &&
        Changed.blocksOf(Side.Code).contains(Instr.Block))
      add(Likely, {&Side, Instr.Block});
    if (Side.IsReference) {
      // What was undefined may be anything now.
      if (none_of(Old.Run.sourcesOf(&Step - Old.Run.Steps.data()),
                  [](const Source &Each) { return Each.Value.Undefined; }))
        OddBefore.insert(Instr.Kind >> 1);
    } else if (OddBefore.contains(Instr.Kind >> 1)) {
      addSign(New, Instr.Block);
      Found.push_back(Step.Instr);
    }
  });
  return Found;
}

Suspects::Place
Suspects::pick(Dice &Chance,
               const IndexedVector<InstrIndex, Verdict> &Verdicts) {
  // The first signs are the causes of the later ones.
  if (hasSign() && (!WantsAll || Chance.below(4)))
    return Signs[Chance.below(Chance.below(Signs.size()) + 1)];
  if (Others.empty())
    for (const Machine *Side : {&New, &Old})
      for (BlockIndex Block : Changed.blocksOf(Side->Code)) {
        Others.emplace_back(Side, Block);
        if (Side == &New &&
            any_of(New.Code.Blocks[Block].Instrs, [&](InstrIndex Each) {
              return Verdicts[Each] != Verdict::Same;
            }))
          add(Likely, Others.back());
      }
  const std::vector<Place> &List =
      !Likely.empty() && Chance.below(3) ? Likely : Others;
  return List[Chance.below(List.size())];
}

} // namespace mirfix::values
